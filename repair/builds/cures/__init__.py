"""One cure in each file. A cure proposes edits, and the compiler says whether they help.

The order is that of the evidence: what git shows, what a declaration dictates, what is standard,
and last what a likeness of names suggests.
"""

from ..faults import Cure, LinkCure
from .declarations import (
    accessor,
    changed_virtual,
    hidden_implementation,
    mismatched_definition,
    named_successor,
    nested_member,
    opaque_object,
    own_header,
    prototype,
    qualified_name,
    similar_name,
)
from .dialects import (
    aggregate_constructor,
    allocator_members,
    ambiguous_name,
    bool_increment,
    bool_keyword,
    const_comparison,
    const_method,
    dependent_name,
    deprecated_syntax,
    empty_parameters,
    exception_specification,
    implicit_int,
    new_keyword,
    register_keyword,
    removed_from_libc,
    removed_library,
    return_mismatch,
    strict_conversion,
    system_header,
    template_constructor,
    utf8_literal,
)
from .history import (
    changed_call,
    copied_definition,
    moved_header,
    renamed,
    same_edit,
    stale_definition,
)
from .linking import (
    c_linkage,
    const_global,
    header_function,
    inline_function,
    lost_definition,
    lost_qualifier,
    shared_variable,
    template_instance,
)
from .types import (
    added_const,
    callback_type,
    const_pointer,
    indirection,
    narrowing,
    null_for_zero,
    out_parameter,
    pointer_cast,
)
from .warnings import (
    format_string,
    initialiser_order,
    initialiser_size,
    memory_calls,
    needless_copy,
    needless_test,
    parentheses,
    signed_index,
    special_members,
    spelling,
    switch_cases,
    unset_variable,
    unused_code,
    unused_parameter,
    unused_variable,
)

CURES: list[Cure] = [
    module.propose
    for module in (
        *(stale_definition, renamed, changed_call, moved_header, same_edit),
        *(bool_keyword, new_keyword, exception_specification, register_keyword, bool_increment),
        *(allocator_members, removed_library, utf8_literal, template_constructor, dependent_name),
        *(removed_from_libc, strict_conversion, deprecated_syntax),
        *(lost_qualifier, qualified_name, own_header, system_header, prototype, empty_parameters),
        *(ambiguous_name, implicit_int, return_mismatch, const_method, const_comparison),
        *(aggregate_constructor, changed_virtual, mismatched_definition, named_successor),
        *(nested_member, accessor, callback_type, out_parameter, const_pointer, null_for_zero),
        *(pointer_cast, narrowing, added_const, indirection),
        *(unused_variable, unused_parameter, unused_code, needless_copy, format_string),
        *(parentheses, signed_index, needless_test, initialiser_order, special_members),
        *(memory_calls, initialiser_size, switch_cases, unset_variable, spelling),
        *(opaque_object, hidden_implementation, similar_name),
    )
]
LINK_CURES: list[LinkCure] = [
    module.propose_at_link
    for module in (
        *(stale_definition, copied_definition, inline_function, header_function, shared_variable),
        *(c_linkage, lost_qualifier, template_instance, mismatched_definition, lost_definition),
        const_global,
    )
]
