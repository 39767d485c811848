(field_definition property: (_) @name value: [(arrow_function) (function_expression)] @function) @def.method
(field_definition property: (_) @name value: (_)? @value) @def.field
(class_heritage (_) @declare.base)
(formal_parameters (_) @name) @bind.parameter
