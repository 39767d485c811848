(command name: (_) @_a . argument: [(word) @module (string (string_content) @module .)] (#any-of? @_a "source" ".")) @import.all
(command name: (_) @_a . argument: (concatenation (word) @hint.import .) (#any-of? @_a "source" "."))
(function_definition name: (_) @name) @def.function
(variable_assignment name: (variable_name) @name) @bind.value
(variable_name) @target.name
(variable_name) @expr.name
(command name: (command_name (word) @name)) @expr.call
