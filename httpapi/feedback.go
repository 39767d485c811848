package httpapi

func (s *Server) feedbackRoutes() []route { return nil }
