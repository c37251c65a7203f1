#include<stdio.h>
#include<string.h>
int main()
{
  char str[1005];
  int i=0,j,len;
  scanf("%1000s",str);
  len=strlen(str);
  while(i<len)
  {
    j=i;
    while(j<len && str[j]==str[i]) j++;
    printf("%c%d",str[i],j-i);
    i=j;
  }
  printf("\n");
  return 0;
}
