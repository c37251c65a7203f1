"""`NULL` where a number is needed, or `false` or `'\\0'` where a pointer is returned or set.

Before: text[length] = NULL;     After: text[length] = 0;
Before: return false;            After: return NULL;
"""

from .....perturb.breaks.changes.editing import replaced
from ...conversions import converted_types, converted_value
from ...faults import Fault, Proposals, Rivals


def propose(fault: Fault) -> Proposals:
    if fault.says(
        r"integer from pointer|pointer to integer|non-pointer (type|argument)|NULL (used"
        r"|constant)|from NULL"
    ):
        value = converted_value(fault)
        is_null = value and len(value) == 1 and fault.text(value.start) == "NULL"
        at = value.start if value and is_null else fault.at
        if fault.text(at) == "NULL":
            _, needed = converted_types(fault) or ("", "")
            yield [
                replaced(fault, at, "'\\0'" if needed == "char" or fault.says("'char'") else "0")
            ]
    elif (
        (
            (types := converted_types(fault))
            and "*" in types[1]
            and (value := converted_value(fault))
        )
        and len(value) == 1
        and fault.text(value.start) == "false"
    ):
        yield Rivals([[replaced(fault, value, "NULL")]])
