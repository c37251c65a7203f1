#include <stdio.h>

int main( )
{
    int bins[ 5 ] = { 0 };
    int score, g, s;

    /* a negative score ends the input */
    while( scanf( "%d", &score ) == 1 && score >= 0 )
    {
        switch( score / 10 )
        {
            case 10:
            case 9:  bins[ 0 ]++; break;
            case 8:  bins[ 1 ]++; break;
            case 7:  bins[ 2 ]++; break;
            case 6:  bins[ 3 ]++; break;
            default: bins[ 4 ]++; break;
        }
    }
    for( g = 0; g < 5; g++ )
    {
        printf( "%c:", "ABCDF"[ g ] );
        for( s = 0; s < bins[ g ]; s++ )
            printf( "*" );
        printf( "\n" );
    }
    return 0;
}
