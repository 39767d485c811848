(#set! directives "coding" "typed:")
(#set! class-scope implicit)
(#set! mixins)
(#set! rebinds)
(#set! builtins new require require_relative include extend attr_reader attr_accessor attr_writer private raise puts)

(call !receiver method: (_) @_a arguments: (argument_list . (string . (string_content) @module .)) (#any-of? @_a "require" "require_relative")) @import.all

; Definitions and scopes
[(method name: (_) @name) (singleton_method name: (_) @name)] @def.function
(class name: (_) @name) @def.class
(module name: (_) @name) @def.module
(call method: (_) @_a arguments: (argument_list . [(string) (constant)] @name) block: (_) (#any-of? @_a "it" "describe" "context" "specify" "test")) @def.test
[(block) (do_block) (lambda)] @scope.block
[(then) (else) (do)] @mark.branch
(class superclass: (superclass (_) @declare.base))
(call !receiver method: (_) @_a arguments: (argument_list (_) @declare.base) (#any-of? @_a "include" "extend" "prepend"))

; Bindings
(assignment left: (instance_variable) @name right: (_) @value) @bind.field
(assignment left: [(identifier) (constant) (left_assignment_list)] @name right: (_) @value) @bind.value
[(method_parameters (_) @name) (block_parameters (_) @name) (lambda_parameters (_) @name) (exception_variable (_) @name)] @bind.parameter
[(identifier) (constant) (instance_variable)] @target.name
(left_assignment_list) @target.parts
[(optional_parameter name: (_) @x) (keyword_parameter name: (_) @x) (splat_parameter name: (_) @x) (hash_splat_parameter name: (_) @x)
 (block_parameter name: (_) @x) (scope_resolution scope: (_)? @owner name: (_) @x)] @target.same

; Expressions
[(identifier) (constant) (instance_variable)] @expr.name
(scope_resolution scope: (_) @x name: (_) @name) @expr.member
(call receiver: [(constant) (scope_resolution)] @x method: (_) @_a (#eq? @_a "new")) @expr.new
(call receiver: (_)? @x method: (identifier) @name) @expr.call
[(parenthesized_statements (_) @x .) (scope_resolution name: (_) @x)] @expr.same
(self) @expr.self
(nil) @expr.nothing
[(string) (integer) (array) (hash) (simple_symbol)] @expr.builtin

; Routes
(call !receiver method: (_) @name arguments: (argument_list . (string) @path) block: (_) @route.handler
  (#any-of? @name "get" "post" "put" "patch" "delete") (#match? @path "^./"))
(call !receiver method: (_) @_a arguments: (argument_list . (string) @path) block: (_) @route.mount (#eq? @_a "namespace") (#match? @path "^./"))
