package pyenv

import (
	"slices"
	"strings"

	"codeintel/internal/model"
)

// ownAccess is an unknown attribute of self, cls or super().
type ownAccess struct {
	class     *pythonClass
	attribute string
	inherited bool // through super(), so the class's own members do not count
}

func (r *djangoReview) ownAccessAt(d model.Diagnostic) (access ownAccess, found bool) {
	unknown := unknownAttribute.FindStringSubmatch(d.Message)
	if unknown == nil {
		return access, false
	}
	receiver := r.receiver(d)
	inherited := receiver.Child("function").Text() == "super"
	if !inherited && receiver.Text() != "self" && receiver.Text() != "cls" {
		return access, false
	}
	class := r.module(r.Path).class(receiver.Within("class_definition").Child("name").Text())
	return ownAccess{class, unknown[1], inherited}, class != nil
}

func (a ownAccess) metBy(class *pythonClass) bool {
	if a.inherited {
		return slices.Contains(class.members, a.attribute)
	}
	return class.has(a.attribute)
}

// omittedByStubs covers the names that the installed Django has and its stubs leave out.
func omittedByStubs(r *djangoReview, d model.Diagnostic) ruling {
	if symbol := unknownSymbol.FindStringSubmatch(d.Message); symbol != nil {
		module := r.importedFrom(d)
		if !strings.HasPrefix(module, "django.") {
			return ruling{}
		}
		path := r.inSources().resolver.find(r.Path, module)
		return ruling{right: r.module(path).binds(symbol[1])}
	}
	access, found := r.ownAccessAt(d)
	if !found {
		return ruling{}
	}
	classes, _ := r.inSources().lineage(access.class)
	return ruling{right: slices.ContainsFunc(classes[1:], func(base *pythonClass) bool {
		return strings.Contains(base.path, "-packages/django/") && access.metBy(base)
	})}
}

// suppliedByHost covers a mixin or an abstract model that uses what the classes built
// on it have. A name that none of them has stays an error.
func suppliedByHost(r *djangoReview, d model.Diagnostic) ruling {
	access, found := r.ownAccessAt(d)
	if !found || !access.class.isMixin() {
		return ruling{}
	}
	mixin := access.class.name
	hosts := r.hostsOf(access.class)
	if len(hosts) == 0 {
		return ruling{unknowable: "no class of the project is built on " + mixin + ", and one may supply it"}
	}
	var lacking, unread []string
	for _, host := range hosts {
		supplied, whole := r.supplies(host, access)
		switch {
		case supplied:
		case whole:
			lacking = append(lacking, host.name)
		default:
			unread = append(unread, host.name)
		}
	}
	switch {
	case len(lacking) == len(hosts):
		return ruling{fails: true}
	case len(lacking) > 0:
		others := "other classes built on " + mixin + " may supply it"
		return ruling{unknowable: others + ", but " + slices.Min(lacking) + " does not"}
	case len(unread) > 0:
		return ruling{unknowable: "a base of " + slices.Min(unread) + " that could not be read may supply it"}
	}
	return ruling{right: true}
}

func (c *pythonClass) isMixin() bool { return c.abstract || strings.Contains(c.name, "Mixin") }

// hostsOf lists the classes built on a mixin that are no mixins themselves.
func (r *djangoReview) hostsOf(mixin *pythonClass) []*pythonClass {
	var hosts []*pythonClass
	for _, class := range r.allModels().descendants(mixin.name) {
		if class.isMixin() {
			continue
		}
		classes, _ := r.inSources().lineage(class)
		if slices.ContainsFunc(classes[1:], mixin.same) {
			hosts = append(hosts, class)
		}
	}
	return hosts
}

// supplies reports whether a host has an attribute, and whether all its bases could be read.
func (r *djangoReview) supplies(host *pythonClass, access ownAccess) (supplied, whole bool) {
	for _, finder := range []classFinder{r.inStubs(), r.inSources()} {
		classes, read := finder.lineage(host)
		if access.inherited { // super() looks only beyond the mixin
			classes = classes[slices.IndexFunc(classes, access.class.same)+1:]
		}
		if slices.ContainsFunc(classes, access.metBy) {
			return true, true
		}
		whole = whole || read
	}
	return !access.inherited && r.models().generates(host.name, access.attribute), whole
}
