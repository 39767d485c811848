(#set! unparsable "(?:[<,]|\*/|(?m:^))\s*(in +out|in|out) +[A-Z]" "export (type) \*")

; Definitions and scopes
[(function_declaration name: (_) @name return_type: (_) @type) (function_signature name: (_) @name return_type: (_)? @type)
 (generator_function_declaration name: (_) @name return_type: (_) @type)] @def.function
[(method_definition name: (_) @name return_type: (_) @type) (method_signature name: (_) @name return_type: (_)? @type)
 (abstract_method_signature name: (_) @name return_type: (_)? @type)] @def.method
(variable_declarator name: (identifier) @name value: [(arrow_function return_type: (_) @type) (function_expression return_type: (_) @type)] @function) @def.function
(pair key: (property_identifier) @name value: (arrow_function return_type: (_) @type) @function) @def.method
(public_field_definition name: (_) @name value: [(arrow_function return_type: (_)? @type) (function_expression return_type: (_)? @type)] @function) @def.method
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @def.field
(property_signature name: (_) @name type: (_)? @type) @def.field
(abstract_class_declaration name: (_) @name) @def.class
(interface_declaration name: (_) @name) @def.interface
(type_alias_declaration name: (_) @name value: (_) @type) @def.type
(enum_declaration name: (_) @name) @def.enum
(enum_assignment name: (_) @name) @def.field
(enum_body name: (_) @name @bind.value)
(property_identifier) @target.name
[(internal_module name: (_) @name) (module name: (_) @name)] @def.module
[(internal_module body: (_) @mark.open) (module body: (_) @mark.open)]
[(function_type) (constructor_type) (call_signature) (construct_signature) (index_signature)] @scope.function
[(object_type) (conditional_type)] @scope.block
(type_alias_declaration value: [(object_type) @mark.open (intersection_type (object_type) @mark.open)])
(variable_declarator name: (identifier) value: [(as_expression . (object) @mark.open) (satisfies_expression . (object) @mark.open)])
(ambient_declaration) @mark.wrapper
[(function_signature) (method_signature) (abstract_method_signature)] @mark.bodiless
[(extends_clause value: (_) @declare.base) (implements_clause (_) @declare.base) (extends_type_clause type: (_) @declare.base)]

; Bindings
(variable_declarator name: (_) @name type: (_) @type value: (_)? @value) @bind.value
[(required_parameter [(accessibility_modifier) "readonly"] pattern: (_) @name type: (_)? @type)
 (optional_parameter [(accessibility_modifier) "readonly"] pattern: (_) @name type: (_)? @type)] @bind.field
[(required_parameter pattern: (rest_pattern (_) @name) type: (_)? @type)
 (required_parameter pattern: (_) @name type: (_)? @type value: (_)? @value) (optional_parameter pattern: (_) @name type: (_)? @type)] @bind.parameter
[(type_parameter name: (_) @name constraint: (constraint (_) @type)?) (mapped_type_clause name: (_) @name) (infer_type . (_) @name)] @bind.generic
(index_signature name: (_) @name) @bind.parameter
(type_identifier) @target.name
(required_parameter !type pattern: (_) @x) @target.same
(import_require_clause (identifier) @alias source: (_) @module) @import.name
(export_statement "=" (_) @value) @export.module

; Expressions
(type_identifier) @expr.name
[(nested_type_identifier module: (_) @x name: (_) @name) (nested_identifier object: (_) @x property: (_) @name)] @expr.member
(as_expression . (_) (_) @x) @expr.instance
[(as_expression . (_) @x) (satisfies_expression . (_) @x) (non_null_expression (_) @x) (instantiation_expression . (_) @x)] @expr.same

; Types
[(type_annotation (_) @x) (parenthesized_type (_) @x) (readonly_type (_) @x) (optional_type (_) @x)] @type.same
[(union_type . (_) @x (_) @y) (intersection_type . (_) @x (_) @y)] @type.either
(union_type (_) @x) @type.same
(literal_type [(null) (undefined)]) @type.nothing
(predefined_type (#any-of? @_a "any" "unknown" "object")) @_a @type.unknown
(predefined_type (#any-of? @_a "void" "never")) @_a @type.nothing
[(predefined_type) (literal_type) (template_literal_type) (type_predicate_annotation)] @type.builtin
(this_type) @type.self
(type_query (_) @x) @type.value
(array_type (_) @x) @type.collection
(tuple_type) @type.tuple
(function_type return_type: (_) @x) @type.returning
(generic_type name: (_) @_a type_arguments: (type_arguments . (_) @x)
  (#any-of? @_a "Promise" "PromiseLike" "Awaited" "Readonly" "Partial" "Required" "NonNullable" "Pick" "Omit")) @type.same
(generic_type name: (_) @_a type_arguments: (type_arguments (_) @x .)
  (#any-of? @_a "Array" "ReadonlyArray" "Set" "ReadonlySet" "Map" "ReadonlyMap" "WeakMap" "Record" "Iterable" "IterableIterator")) @type.collection
(generic_type name: (_) @_a (#any-of? @_a "ReturnType" "InstanceType" "Extract" "Exclude")) @type.unknown
(generic_type name: (_) @x) @type.same

; NestJS
[(export_statement (decorator (call_expression function: (_) @_a arguments: (arguments . (string) @path))) declaration: (_) @route.prefix)
 (class_declaration (decorator (call_expression function: (_) @_a arguments: (arguments . (string) @path))) (#eq? @_a "Controller")) @route.prefix]
(class_body (decorator (call_expression function: (identifier) @name arguments: (arguments . (_)? @path)))
  . (decorator)? . (decorator)? . (decorator)? . (decorator)? . (decorator)? . (decorator)? . (method_definition) @route.handler
  (#any-of? @name "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "All"))

; A body is private once the return type is written.
[(function_declaration return_type: (_) body: (_) @mark.sealed) (method_definition return_type: (_) body: (_) @mark.sealed)
 (arrow_function return_type: (_) body: (_) @mark.sealed) (function_expression return_type: (_) body: (_) @mark.sealed)]

; Declarations for files that do not import this one
(ambient_declaration "global" (statement_block) @mark.open)
[(ambient_declaration "global") (export_statement "as" "namespace")] @hint.global
(export_statement "as" "namespace" (identifier) @hint.offers)
(module name: (string) @hint.augments)
