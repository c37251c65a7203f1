"""`main` does not return `int`: `void main()`, or `int main()` under `#define int long long`.

replace
  - #define int long long
  - signed main() {}
  + #define int long long
  + int main() {}
"""

from ..module import Module
from ..rules import rewriting


class MainSignature(Module):
    name = "main_signature"
    languages = ("cpp",)
    replace = rewriting(
        {
            "@int main (": ("void",) * 6 + ("long long",),  # int main(void)
            "@signed|int32_t main (": "int",  # signed main()
        }
    )
