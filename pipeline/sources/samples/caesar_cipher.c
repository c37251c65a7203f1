#include <stdio.h>

int main( void )
{
    int shift, ch;

    scanf( "%d ", &shift );
    shift = ( shift % 26 + 26 ) % 26;

    while ( ( ch = getchar() ) != EOF )
    {
        if ( ch >= 'a' && ch <= 'z' )
            ch = 'a' + ( ch - 'a' + shift ) % 26;
        else if ( ch >= 'A' && ch <= 'Z' )
            ch = 'A' + ( ch - 'A' + shift ) % 26;
        putchar( ch );
    }

    return 0;
}
