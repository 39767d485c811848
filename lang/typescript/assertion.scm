; The <T>x form of a cast, which TSX lacks.
(type_assertion (type_arguments (_) @x)) @expr.instance
