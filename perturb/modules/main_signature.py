"""`main` does not return `int`: `void main()`, or `int main()` under `#define int long long`."""

from ..module import Module
from ..rules import rewriting


class MainSignature(Module):
    name = "main_signature"
    languages = ("cpp",)
    replace = rewriting(
        {
            "@int main (": ("void",) * 6 + ("long long",),
            "@signed|int32_t main (": "int",
        }
    )
