package follow

// events has none to offer: kqueue would need a descriptor for every file.
type events struct{}

func (*events) renew(watchID, string, *inbox) watchID { return noWatch }

func (*events) release(watchID, string, *inbox) {}

func (*events) drain() {}

func (*events) take(in *inbox) (paths []string, overflow bool) { return nil, in.overflow }
