package graph

// The standard libraries of most languages name their methods alike, so these lists serve every family.

// libraryNames are methods of standard types. A call of one on an unknown value is more often the library's than the
// project's.
var libraryNames = WordSet(`
	get set add append extend insert remove pop push shift clear copy update keys values items entries has
	delete map filter reduce find some every sort reverse slice splice concat includes indexOf forEach join
	split replace strip trim format encode decode lower upper startswith endswith match search test exec group
	read write close flush open seek send toUpperCase toLowerCase startsWith endsWith normalize padStart
	substring toFixed lstrip rstrip splitlines setdefault then catch finally call apply bind next toString
	valueOf length size name index count put contains equals hashCode isEmpty len iter clone into unwrap
	to_string new each first last String Error Close Read Write Len Lock Unlock Add Get Set Done Err Wait Reset
`)

// Methods of standard lists and maps, by what they return.
var (
	givesElement = WordSet(`
		get pop popleft shift find findLast at first last next peek poll orElse orElseThrow unwrap expect setdefault
		First FirstOrDefault Single
	`)
	givesCollection = WordSet(`
		values filter slice concat copy reverse sort toSorted iter iter_mut into_iter iterator stream Where ToList
		Values
	`)
	givesPairs = WordSet("items entries")
)
