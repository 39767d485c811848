; An element whose name is capitalised or dotted calls a component.
[(jsx_opening_element name: (_) @x) (jsx_self_closing_element name: (_) @x (#match? @x "^[A-Z]|\."))] @expr.call
[(jsx_opening_element name: (identifier) @_a @mark.ignored) (jsx_self_closing_element name: (identifier) @_a @mark.ignored (#match? @_a "^[a-z]"))]
(jsx_closing_element) @mark.ignored
