//! Words that say little about what went wrong or right, as `tagtone_meanings::words` spells them.

use std::collections::HashSet;
use std::sync::LazyLock;

type Words = LazyLock<HashSet<&'static str>>;

fn listed(words: &'static str) -> HashSet<&'static str> {
    words.split_whitespace().collect()
}

/// They only stress what follows, and a name is better without them.
pub static STRESSES: Words = LazyLock::new(|| {
    listed(
        "absolutely actually also always completely definitely especially even extremely highly honestly incredibly \
         just literally pretty quite rather really seriously simply so still super totally truly utterly very",
    )
});

/// Articles, pronouns and forms of "be".
pub static FILLERS: Words = LazyLock::new(|| {
    listed(
        "a am an are be been being her his i is it its me my our that the their them they this us was we were you your",
    )
});

/// They judge, and say nothing of the cause.
pub static VERDICTS: Words = LazyLock::new(|| {
    listed(
        "abysmal amazing angry annoyed annoying appalling atrocious awesome awful bad beware best better brilliant \
         complaint complaints crap decent disappointed disappointing disappointment disaster disgrace disgraceful \
         disgusted disgusting dislike dreadful enjoy enjoyed excellent exceptional fab fabulous fantastic fine fix \
         frustrated frustrating frustration garbage good great happy hate horrendous horrible horrid impressed \
         impressive incredible issue issues joke junk like liked lousy love loved lovely loves loving mess nice \
         nightmare outstanding pathetic perfect pleased poor problem problems recommend ridiculous rubbish sad \
         satisfied shame shocking stupid suck sucks superb terrible trash trouble unacceptable unhappy upset useless \
         wonderful worse worst worthless",
    )
});

/// They deny. With a thing they say that it is lacking, and alone nothing.
pub static DENIALS: Words = LazyLock::new(|| {
    listed(
        "arent cannot cant couldnt didnt doesnt dont hasnt havent isnt neither never no non none not nothing unable \
         wasnt werent without wont wouldnt",
    )
});

/// With only verdicts and denials they still say nothing: "would not be good at all".
pub static TURNS: Words = LazyLock::new(|| {
    listed(
        "0 able about after again all and any anymore anything as at away back but by can could did do does done ever \
         far for from get getting give go going got had has have having here if in into let longer lot lots made make \
         many more most much now of off on one only or other out over please should some such than then there thing to \
         too up way what when will with would",
    )
});

/// Aspects that stand for the whole of what is reviewed.
pub static WHOLES: Words = LazyLock::new(|| {
    listed(
        "app application apps brand business company device everything experience item items one place product products \
         program software thing things unit",
    )
});

/// A name that ends in one of these was cut short.
pub static LOOSE_ENDS: Words = LazyLock::new(|| {
    listed(
        "a able an and any are as at be been but by cannot cant could couldnt did didnt do does doesnt dont for from get \
         getting give got had has have is let make me my never no not of or should take than that the them to unable us was \
         were when will with wont would you your",
    )
});

/// A name that starts with one of these lost its beginning.
pub static LOOSE_STARTS: Words = LazyLock::new(|| {
    listed("and as at be but by for from in it me of on or that this to when with")
});

/// "Waited an hour" is not true of those who waited two.
pub static AMOUNTS: Words = LazyLock::new(|| {
    listed("0 one two three four five six seven eight nine ten twice hour day week month year")
});
