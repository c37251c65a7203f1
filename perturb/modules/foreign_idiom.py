"""An idiom or a library of Java or Python: `Math.max`, `null`, `print(n)`, `for (x in v)`.

replace
  - n = max(n, m);
  + n = Math.max(n, m);
"""

from ..module import Module
from ..rules import rewriting


class ForeignIdiom(Module):
    name = "foreign_idiom"
    languages = ("cpp",)
    unlikely_in_projects = ("replace",)
    replace = rewriting(
        {
            # n = max(0, n)
            "=|(|<<|return @max|min|abs|sqrt|pow (": ("Math.$", "Math::$", "math.$"),
            "INT_MAX": ("Integer.MAX_VALUE", "int.MaxValue"),
            "LLONG_MAX": "Long.MAX_VALUE",
            "NULL|nullptr": ("null", "None"),
            "true": "True",
            "false": "False",
            # cout<<zeros<<endl
            "cout << x:OPERAND << endl": (
                "System.out.println({x})",
                "print({x})",
                "Console.WriteLine({x})",
            ),
            "cin >> n:AN_INT ;": ("{n} = sc.nextInt();", "{n} = int(input());"),  # cin >> budget;
            "for ( WHOLE_TYPE NAME @: VARIABLE": " in ",  # for (char c : s)
            "for ( @WHOLE_TYPE NAME : VARIABLE": "",  # for (char c : s)
            "@for ( WHOLE_TYPE NAME : VARIABLE": "foreach",  # for (char c : s)
            # cin >> letters;
            "cin >> s:A_STRING ;": ("{s} = Console.ReadLine();", "{s} = cin.readLine();"),
            # cin >> budget;
            "cin >> n:AN_INT|A_LONG ;": ("{n} = Input::Next();", "{n} = cin.nextInt();"),
            "string @:: npos": ".",  # string::npos
            "else if": "elif",
            "this @->": ".",
            "pow ( a:OPERAND , b:OPERAND )": "{a} ** {b}",  # pow(2, 3)
            "x:VARIABLE = min ( x:VARIABLE , y:EXPRESSION )": "{x} <?= {y}",  # best = min(best, n)
            # vector<int> v;
            "@vector @< @t:WHOLE_TYPE @> @v:NEW_VARIABLE ;": "$ = new vector<{t}>()",
            "@scanf (": "scanf_s",
        }
    )
