#include <stdio.h>
#include <ctype.h>

enum state { OUTSIDE, INSIDE };

int
main (void)
{
  enum state where = OUTSIDE;
  long lines = 0, words = 0, bytes = 0;
  int c;

  for (c = getchar (); c != EOF; c = getchar ())
    {
      bytes++;
      if (c == '\n')
        lines++;
      if (isspace (c))
        where = OUTSIDE;
      else if (where == OUTSIDE)
        {
          where = INSIDE;
          words++;
        }
    }
  printf ("%ld %ld %ld\n", lines, words, bytes);
  return 0;
}
