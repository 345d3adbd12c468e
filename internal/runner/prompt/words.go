package prompt

import "regexp"

// The generator's material, all ASCII so that prose can be cut at any byte.
// Changing it changes what a recorded seed stands for.

// In a pattern, $ and a letter stand for a phrase from that list.
var patterns = []string{
	"$t, $p $v $o $w.",
	"$p $v $o, because $c.",
	"Although $c, $p still $v $o.",
	"$p told $p that $c, and the news was met with $f.",
	"$t it became clear that $c.",
	"Nobody $w could remember when $p had last asked about $o.",
	"There was $f $w when $p $v $o.",
	"$p wanted to $a, but $c.",
	"It took $n to $a, and $n more to $a.",
	"According to $p, the best way to $a was to $a first.",
	"$o stood $w for $n, until $p offered to $a.",
	"Why $p $v $o was never explained, though some said that $c.",
	"$t, with some $f, the council agreed to $a.",
	"A letter from $p mentions $o and adds that $c.",
	"Since $c, $p spent $n $w.",
	"$p and $p argued for $n over whether to $a.",
}

var phrases = map[string][]string{
	"p": list(`the harbour master|a retired teacher|the baker's daughter|an engineer from the capital|the night porter|
		a travelling dentist|the youngest councillor|the lighthouse keeper|a surveyor|the librarian|an old shepherd|
		the ferry pilot|a visiting botanist|the postmistress|the organist|a young apprentice|the innkeeper|the town clerk|
		a wool merchant|the district nurse|a clockmaker|the station master|a student of geology|the miller|a glassblower`),
	"v": list(`repaired|measured|sold|painted|inspected|borrowed|sketched|moved|catalogued|rebuilt|hid|photographed|
		insured|dismantled|cleaned|described|inherited|tested|ordered|examined|returned|weighed|replaced|discovered`),
	"o": list(`the brass telescope|a crate of seed potatoes|the flood barrier|an unfinished map|the school piano|
		a bundle of tax records|the weather vane|a second-hand printing press|the northern footbridge|a cracked bell|
		the cider press|a set of tide tables|the delivery cart|an iron stove|the water pump|a collection of fossils|
		the market scales|a rowing boat|the signal lamp|an oak cabinet|the greenhouse boiler|a damaged loom`),
	"w": list(`beside the canal|in the upper village|behind the customs house|at the edge of the marsh|near the quarry|
		on the market square|under the railway arch|in the chapel yard|along the coast road|outside the brewery|
		at the ferry landing|in the orchard|below the old fort|across the river|inside the grain store|on the eastern pier`),
	"t": list(`early that spring|on the following morning|after the harvest|during the long frost|late in the autumn|
		before the election|a week later|toward evening|in the year of the flood|at first light|on market day|
		once the roads had dried|by midsummer|shortly after the storm|that same winter|when the fair had ended`),
	"c": list(`the river had risen overnight|timber was dearer than ever|the accounts did not balance|the wind had turned|
		half the workers were away|the new road was behind schedule|the well had run low|no ship had called for weeks|
		the roof was leaking again|the bank had refused a loan|the herring had come early|visitors kept arriving|
		the contract was about to lapse|fog had closed the pass|the school needed more room|the bees had swarmed|
		coal was in short supply|the boundary was in dispute|the mail had gone astray|the apples had failed`),
	"a": list(`drain the lower field|raise the sea wall|copy the parish register|widen the towpath|hire another crew|
		count the winter stores|mend the nets|plant a row of poplars|open a reading room|dredge the harbour|
		write to the ministry|survey the valley|light the main street|settle the old debts|train a successor|
		clear the mill race|shorten the timetable|lay new pipes`),
	"f": list(`relief|suspicion|laughter|impatience|curiosity|regret|surprise|quiet pride|confusion|excitement`),
	"n": list(`two days|a fortnight|three hours|most of a year|several weeks|an afternoon|five months|one whole night`),
}

var lockers = [...]string{
	"amber", "azure", "bronze", "copper", "coral", "crimson", "ebony", "golden", "indigo", "ivory", "jade", "lilac",
	"maroon", "ochre", "olive", "pearl", "purple", "russet", "saffron", "scarlet", "silver", "slate", "teal", "violet",
}

var separator = regexp.MustCompile(`\|\s*`)

func list(s string) []string { return separator.Split(s, -1) }
