(#set! class-scope implicit)
(#set! builtins std)

(using_declaration "namespace" (_) @path) @import.all
(using_declaration (qualified_identifier) @path) @import.path

; Definitions and scopes
(function_definition !type declarator: (function_declarator declarator: (identifier) @_a parameters: (parameter_list (_) @name .))
  (#any-of? @_a "TEST" "TEST_F" "TEST_P" "TYPED_TEST")) @def.test
(class_specifier name: (_) @name body: (_)) @def.class
(namespace_definition name: (_) @name) @def.module
(alias_declaration name: (_) @name type: (_) @type) @def.type
[(field_declaration type: (_) @type declarator: [(function_declarator declarator: [(field_identifier) (operator_name)])
   (pointer_declarator declarator: (function_declarator declarator: (field_identifier))) (reference_declarator (function_declarator))] @name)
 (declaration type: (_)? @type declarator: [(function_declarator declarator: (destructor_name)) (reference_declarator (function_declarator))] @name)] @def.function
(lambda_expression) @scope.function
(for_range_loop) @scope.block
(template_declaration) @mark.wrapper
[(field_declaration declarator: [(function_declarator) (pointer_declarator (function_declarator)) (reference_declarator (function_declarator))]) (function_definition (pure_virtual_clause))] @mark.bodiless
(base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @declare.base)

; Bindings
(declaration type: (placeholder_type_specifier) declarator: (init_declarator declarator: (_) @name value: (_) @value)) @bind.value
(for_range_loop type: (_) @type declarator: (_) @name right: (_) @value) @bind.element
(optional_parameter_declaration type: (_) @type declarator: (_) @name) @bind.parameter
(type_parameter_declaration (_) @name) @bind.generic
[(reference_declarator (_) @x) (qualified_identifier scope: (_)? @owner name: (_) @x) (template_type name: (_) @x)
 (template_function name: (_) @x) (nested_namespace_specifier (_) @x .)] @target.same

; Expressions and types
(namespace_identifier) @expr.name
[(qualified_identifier name: (qualified_identifier) @x (#not-match? @_a "^std::")) @_a (template_function name: (_) @x) (template_type name: (_) @x)] @expr.same
(qualified_identifier scope: (_) @x name: [(template_function name: (_) @name) (template_type name: (_) @name) (_) @name]) @expr.member
(field_expression argument: (_) @x field: (template_method name: (_) @name)) @expr.member
(new_expression type: (_) @x arguments: (_)? @args) @expr.new
(this) @expr.self
(placeholder_type_specifier) @type.unknown
(qualified_identifier name: (template_type name: (_) @_a arguments: (template_argument_list . (_) @x))
  (#any-of? @_a "unique_ptr" "shared_ptr" "optional")) @type.same
(qualified_identifier name: (template_type name: (_) @_a arguments: (template_argument_list (_) @x .))
  (#any-of? @_a "vector" "list" "deque" "set" "map" "unordered_map")) @type.collection
