(#set! directives "go:" "+build" "//export")
(#set! code-in-comments `"C"`)
(#set! import-noise "[/.]v\d+$" "[-.]go$")
(#set! builtins string int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 uintptr float32 float64 byte rune bool error len cap panic append make new any)

; Definitions and scopes
(package_clause (_) @declare.package)
(function_declaration name: (_) @name result: (_)? @type) @def.function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name result: (_)? @type) @def.method
(method_elem name: (_) @name result: (_)? @type) @def.method
(type_spec name: (_) @name type: (struct_type)) @def.struct
(type_spec name: (_) @name type: (interface_type)) @def.interface
[(type_spec name: (_) @name type: (_) @type) (type_alias name: (_) @name type: (_) @type)] @def.type
[(func_literal) (function_type)] @scope.function
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement) (expression_case) (type_case)
 (default_case) (communication_case) (struct_type) (interface_type)] @scope.block
(type_spec type: [(struct_type) (interface_type)] @mark.open)
[(type_declaration) (var_declaration) (const_declaration)] @mark.wrapper
(method_elem) @mark.bodiless
(function_declaration !body) @mark.bodiless
[(method_declaration parameters: (_) @declare.params) (method_elem parameters: (_) @declare.params)]
(type_spec type: (struct_type (field_declaration_list (field_declaration !name type: (_) @declare.base))))
(type_spec type: (interface_type (type_elem . (_) @declare.base .)))

; Bindings
[(field_declaration name: (_) @name type: (_) @type) (var_spec name: (_) @name type: (_) @type) (const_spec name: (_) @name type: (_) @type)] @bind.value
[(var_spec . name: (_) @name . value: (_) @value) (const_spec . name: (_) @name . value: (_) @value)] @bind.value
[(var_spec name: (_) @name) (const_spec name: (_) @name)] @bind.value
(parameter_declaration name: (_) @name type: (_) @type) @bind.parameter
(variadic_parameter_declaration name: (_) @name type: (_) @type) @bind.element
(type_parameter_declaration name: (_) @name type: (_) @type) @bind.generic
(method_declaration receiver: (parameter_list (parameter_declaration type: [(generic_type type_arguments: (_ (_ (_) @name)))
  (pointer_type (generic_type type_arguments: (_ (_ (_) @name))))]))) @bind.generic
(short_var_declaration left: (expression_list . (_) @name (_))
  right: (expression_list . [(index_expression) (type_assertion_expression) (unary_expression)] @value .)) @bind.value
(short_var_declaration left: (_) @name right: (_) @value) @bind.value
(receive_statement left: (expression_list . (_) @name) ":=" right: (_) @value) @bind.value
(range_clause left: (expression_list (_) (_) @name) ":=" right: (_) @value) @bind.element
(range_clause left: (expression_list . (_) @name) ":=") @bind.value
(type_switch_statement alias: (expression_list (_) @name) value: (_) @value) @bind.value
(type_switch_statement alias: (expression_list (_) @name) (type_case . type: (_) @type . ":") @within) @bind.value
[(identifier) (field_identifier) (type_identifier)] @target.name
(expression_list . (_) @x .) @target.same
(expression_list) @target.parts

; Imports
(import_spec name: (dot) path: (_) @module) @import.all
(import_spec name: (_)? @alias path: (_) @module) @import.last

; Expressions
[(identifier) (type_identifier) (package_identifier)] @expr.name
[(selector_expression operand: (_) @x field: (_) @name) (qualified_type package: (_) @x name: (_) @name)] @expr.member
(call_expression function: (identifier) @_a arguments: (argument_list . (_) @x) (#any-of? @_a "new" "make")) @expr.instance
(call_expression function: (identifier) @_a arguments: (argument_list . (_) @x) (#eq? @_a "append")) @expr.same
(call_expression function: (index_expression operand: (_) @x) arguments: (_) @args) @expr.call
(call_expression function: (_) @x arguments: (_) @args) @expr.call
(type_conversion_expression type: (generic_type type: (_) @x)) @expr.call
[(composite_literal type: (_) @x) (type_assertion_expression type: (_) @x) (type_conversion_expression type: (_) @x)] @expr.instance
[(index_expression operand: (_) @x) (unary_expression operator: "<-" operand: (_) @x)] @expr.element
[(parenthesized_expression (_) @x) (unary_expression operand: (_) @x) (slice_expression operand: (_) @x) (expression_list . (_) @x .)] @expr.same
(expression_list) @expr.tuple
(func_literal result: (_) @x) @expr.returning
(nil) @expr.nothing
[(interpreted_string_literal) (raw_string_literal) (int_literal) (float_literal) (true) (false)] @expr.builtin
(composite_literal type: [(type_identifier) (qualified_type) (generic_type)] @type
  body: (literal_value (keyed_element . (literal_element (identifier) @declare.key))))
(composite_literal type: [(slice_type element: (_) @type) (map_type value: (_) @type)] body: (literal_value
  [(literal_element (literal_value (keyed_element . (literal_element (identifier) @declare.key))))
   (keyed_element (literal_element (literal_value (keyed_element . (literal_element (identifier) @declare.key)))) .)]))

; Types
[(pointer_type (_) @x) (parenthesized_type (_) @x) (generic_type type: (_) @x) (type_constraint . (_) @x .)
 (parameter_declaration type: (_) @x) (parameter_list . (parameter_declaration !name) @x .)] @type.same
(parameter_list . (parameter_declaration . name: (_) . type: (_) @x) .) @type.same
(parameter_list (parameter_declaration name: (_) name: (_))) @type.unknown
(parameter_list) @type.tuple
[(slice_type element: (_) @x) (array_type element: (_) @x) (implicit_length_array_type element: (_) @x)
 (map_type value: (_) @x) (channel_type value: (_) @x)] @type.collection
(function_type result: (_)? @x) @type.returning
(type_identifier (#eq? @_a "any")) @_a @type.unknown

; Routes
(call_expression function: (selector_expression operand: (_) @x field: (_) @name)
  arguments: (argument_list . [(interpreted_string_literal) (binary_expression)] @path (_) @route.handler @_a .)
  (#any-of? @name "Handle" "HandleFunc" "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS" "Any")
  (#match? @path `^([\w.]+ *\+ *)?"(([A-Z]+ )?/|"$)`) (#not-match? @_a `^(http\.StripPrefix\(\S+ \w+\)$|"|nil$)`))
(call_expression function: (selector_expression operand: (_) @x field: (_) @_a) arguments: (argument_list . (_) @path)
  (#any-of? @_a "Group" "PathPrefix") (#match? @path `^"(/|"$)|^[\w.]+( *\+|$)`)) @route.mount
(call_expression function: (selector_expression operand: (_) @x field: (_) @_a) arguments: (argument_list . (_) @path . (_) @route.mount) (#any-of? @_a "Route" "Mount"))
(call_expression function: (selector_expression operand: (_) @x field: (_) @_a) arguments: (argument_list . (func_literal) @route.mount .) (#eq? @_a "Group"))
(call_expression function: (selector_expression operand: (_) @x) arguments: (argument_list
  (call_expression function: (_) @_a arguments: (argument_list . (_) @path . (_) @route.mount))) (#eq? @_a "http.StripPrefix"))
(call_expression function: (selector_expression operand: (_) @x field: (_) @_a) (#any-of? @_a "With" "Use" "Subrouter")) @route.chain
(parameter_declaration name: (_) @route.parameter type: (_) @_a (#match? @_a "\.(I?Router(Group)?|IRoutes|Group|ServeMux|Mux)$"))
(const_spec . name: (_) @route.constant . value: (_) @path (#match? @path `^([\w.]+ *\+ *)?"/`))

[(function_declaration body: (_) @mark.sealed) (method_declaration body: (_) @mark.sealed)]
