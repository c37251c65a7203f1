#include <stdio.h>
char s[10001], stk[10001];
int top;
char opener(char c)
{
	switch(c){
		case ')': return '(';
		case ']': return '[';
		case '}': return '{';
	}
	return 0;
}
int main()
{
	int ok=1;
	scanf("%10000s",s);
	for(char *p=s;*p&&ok;p++){
		if(*p=='('||*p=='['||*p=='{') stk[top++]=*p;
		else if(opener(*p)) ok=top>0&&stk[--top]==opener(*p);
	}
	puts(ok&&top==0?"balanced":"unbalanced");
	return 0;
}
