package pyenv

import (
	"regexp"
	"slices"
	"strings"

	"codeintel/internal/model"
)

var ownReceiver = regexp.MustCompile(`(?:^|[^\w.])(self|cls|super\([^()]*\))\s*\.\s*$`)

// ownAccess is an unknown attribute of self, cls or super().
type ownAccess struct {
	class     *pythonClass
	attribute string
	inherited bool // through super(), so the class's own members do not count
}

func (r *djangoReview) ownAccessAt(d model.Diagnostic, at place) (access ownAccess, found bool) {
	unknown := unknownAttribute.FindStringSubmatch(d.Message)
	if unknown == nil {
		return access, false
	}
	receiver := ownReceiver.FindStringSubmatch(at.before)
	name, _ := at.class()
	facts, _ := r.read(r.Path)
	if receiver == nil || facts.class(name) == nil {
		return access, false
	}
	return ownAccess{facts.class(name), unknown[1], strings.HasPrefix(receiver[1], "super")}, true
}

// omittedByStubs covers the names that the installed Django has and its stubs leave out.
func omittedByStubs(r *djangoReview, d model.Diagnostic, at place) ruling {
	if symbol := unknownSymbol.FindStringSubmatch(d.Message); symbol != nil {
		module := r.importedFrom(d)
		if !strings.HasPrefix(module, "django.") {
			return ruling{}
		}
		_, facts, _ := r.sources().module(r.Path, module)
		return ruling{right: facts.binds(symbol[1])}
	}
	access, found := r.ownAccessAt(d, at)
	if !found {
		return ruling{}
	}
	classes, _ := r.sources().lineage(access.class)
	return ruling{right: slices.ContainsFunc(classes[1:], func(base *pythonClass) bool {
		return strings.Contains(base.path, "-packages/django/") && access.metBy(base)
	})}
}

func (a ownAccess) metBy(class *pythonClass) bool {
	if a.inherited {
		return slices.Contains(class.members, a.attribute)
	}
	return class.has(a.attribute)
}

// suppliedByHost covers a mixin or an abstract model that uses what the classes built
// on it have. A name that none of them has stays an error.
func suppliedByHost(r *djangoReview, d model.Diagnostic, at place) ruling {
	access, found := r.ownAccessAt(d, at)
	if !found || !access.class.abstract && !strings.Contains(access.class.name, "Mixin") {
		return ruling{}
	}
	hosts := r.hostsOf(access.class)
	if len(hosts) == 0 {
		return ruling{doubt: "no class of the project is built on " + access.class.name + ", and one may supply it"}
	}
	var lacking, unread []string
	for _, host := range hosts {
		switch supplied, whole := r.supplies(host, access); {
		case supplied:
		case whole:
			lacking = append(lacking, host.name)
		default:
			unread = append(unread, host.name)
		}
	}
	switch {
	case len(lacking) == len(hosts):
		return ruling{}
	case len(lacking) > 0:
		return ruling{doubt: "other classes built on " + access.class.name + " may supply it, but " + slices.Min(lacking) + " does not"}
	case len(unread) > 0:
		return ruling{doubt: "a base of " + slices.Min(unread) + " that could not be read may supply it"}
	}
	return ruling{right: true}
}

// hostsOf lists the classes built on a mixin that are no mixins themselves.
func (r *djangoReview) hostsOf(mixin *pythonClass) []*pythonClass {
	var hosts []*pythonClass
	for name, namesakes := range r.models().classes {
		if names, _ := r.models().lineage(name); !slices.Contains(names, mixin.name) || strings.Contains(name, "Mixin") {
			continue
		}
		for _, class := range namesakes {
			if classes, _ := r.sources().lineage(class); !class.abstract && slices.ContainsFunc(classes[1:], mixin.same) {
				hosts = append(hosts, class)
			}
		}
	}
	return hosts
}

// supplies reports whether a host has an attribute, and whether all its bases could be read.
func (r *djangoReview) supplies(host *pythonClass, access ownAccess) (supplied, whole bool) {
	for _, finder := range []classFinder{r.stubs(), r.sources()} {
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
