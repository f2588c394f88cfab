//! The words of the made-up sentences.

use tagtone_core::Polarity::{self, Negative, Positive};

/// Things that are judged, by topic. People come first.
#[rustfmt::skip]
pub const THINGS: &[(&str, &[&str])] = &[
    ("staff", &["staff", "service", "waiter", "waitress", "crew", "cabin crew", "driver", "manager", "receptionist", "team", "host", "agent", "nurse", "engineer", "guide"]),
    ("staff", &["service", "staff"]),
    ("food", &["food", "breakfast", "coffee", "pizza", "drinks", "dessert", "meal", "wine", "taste", "burger", "lunch", "steak"]),
    ("food", &["food", "dinner", "sushi", "bread"]),
    ("price", &["price", "value", "value for money", "cost", "pricing"]),
    ("support", &["support", "customer service", "communication", "help desk"]),
    ("waiting", &["punctuality", "wait time", "turnaround"]),
    ("delivery", &["delivery", "shipping", "packaging", "baggage handling"]),
    ("booking", &["check-in", "booking", "boarding", "check-out", "sign-up", "ordering"]),
    ("reliability", &["reliability", "durability", "stability"]),
    ("performance", &["performance", "speed", "processor", "suction"]),
    ("ease", &["ease of use", "setup", "interface", "instructions", "set-up", "navigation"]),
    ("features", &["features", "facilities", "pool", "selection", "gym", "amenities"]),
    ("build", &["build quality", "quality", "material", "build"]),
    ("looks", &["design", "decor", "view", "look", "colour"]),
    ("size", &["fit", "size", "portions", "legroom", "weight"]),
    ("comfort", &["comfort", "atmosphere", "bed", "seats", "ambience", "room", "seat comfort"]),
    ("cleanliness", &["cleanliness", "hygiene", "housekeeping"]),
    ("content", &["story", "plot", "gameplay", "entertainment", "course", "acting"]),
    ("sound", &["sound", "bass", "speakers", "sound quality", "microphone", "audio"]),
    ("picture", &["screen", "camera", "display", "graphics", "picture quality"]),
    ("battery", &["battery", "battery life", "charging", "charger"]),
    ("connection", &["wi-fi", "wifi", "signal", "bluetooth", "reception"]),
    ("location", &["location", "parking", "area"]),
    ("overall", &["app", "hotel", "product", "experience", "restaurant", "phone", "company", "airline", "place"]),
];

/// The top of a scale, and what follows a score on it.
pub const SCALES: &[(u32, &str)] = &[
    (5, "/5"),
    (5, "/5"),
    (5, "/5"),
    (10, "/10"),
    (10, "/10"),
    (10, "/10"),
    (5, " out of 5"),
    (10, " out of 10"),
    (5, " stars"),
    (5, " star"),
];

pub const GOOD_EMOJI: &[&str] = &[
    "👍", "❤", "😍", "😊", "👌", "🥰", "😀", "😃", "😁", "🙂", "👏", "💯", "🔥", "✅", "😋", "🤩",
    "💕", "🙌", "☺", "♥",
];

pub const BAD_EMOJI: &[&str] = &[
    "👎", "😡", "😠", "🤬", "😞", "😢", "😭", "🙁", "☹", "😤", "🤮", "🤢", "💩", "❌", "😒", "🙄",
    "😔", "💔",
];

/// `[` and `]` hold the opinion's words, `@` is any thing, `&` is a person, and `(a|b)` is a choice.
/// Each strengthened verdict has a plain one of the other polarity that looks much like it.
#[rustfmt::skip]
pub const FRAMES: &[(Polarity, &str)] = &[
    (Positive, "(the|our|my) & [(could not|couldn't|couldnt) (have been|be) (nicer|kinder|friendlier|better|sweeter|more helpful|more welcoming|more attentive|more patient|more professional)]"),
    (Negative, "(the|our|my) & [(could|should) (have been|be) (nicer|kinder|friendlier|better|more helpful|more welcoming|more attentive|more patient)]"),
    (Negative, "(the|our|my) & [(could not|couldn't) (have been|be) (ruder|worse|slower|colder|less helpful|less interested|more unhelpful|more arrogant|more useless)]"),
    (Positive, "(the|our) & [(could not|couldn't|can't) (do|have done) (enough|more)](| for us| to help| for me)"),
    (Negative, "(the|our) & [(did not|didn't|could not|couldn't) (help|care less|do anything|be bothered)]"),
    (Positive, "the @ [(could not|couldn't) (have been|be) (better|any better|more perfect|lovelier|more pleasant)]"),
    (Negative, "the @ [(could not|couldn't) (have been|be) (worse|any worse|more disappointing|more frustrating)]"),
    (Negative, "the @ [(could|should) (have been|be) (better|a lot better|improved)]"),
    (Positive, "(I|we) [(could not|couldn't) (be|have been) (happier|more pleased|more satisfied|more impressed)] with the @"),
    (Negative, "(I|we) [(could not|couldn't) (be|have been) (more disappointed|more unhappy|less impressed|angrier)] with the @"),
    (Positive, "(I |we |)[(could not|couldn't|can't) (ask for|have asked for|wish for|imagine) (a better|better|a nicer)] @"),
    (Positive, "(I |we |I really |)[(cannot|can't|can not|couldn't|cant) (recommend|praise|thank|rate)] (the|this|their) @ (enough|highly enough|more|more highly)"),
    (Positive, "(I |we |)[(cannot|can't|couldn't) recommend] (it|them|this) (enough|highly enough|more)"),
    (Negative, "(I |we |I really |)[(cannot|can't|can not|couldn't|wouldn't) recommend] (the|this|their) @(| at all| to anyone)"),
    (Negative, "(I |we |)[(cannot|can't|couldn't|wouldn't) recommend] (it|them|this)(| at all| to anyone)"),
    (Positive, "(I |we |)[(cannot|can't) (say enough good things|say enough|speak highly enough)] (about|of) the @"),
    (Positive, "(I |we |you |)[(cannot|can't|couldn't|could not) (fault|beat|get enough of|go wrong with)] the @"),
    (Negative, "(I |we |)[(cannot|can't|couldn't|could not) (stand|bear|put up with)] the @"),
    (Positive, "(I have |we had |)[(no complaints|no issues|no problems|nothing but praise|nothing bad to say|not a single complaint)] (about|with|for) the @"),
    (Negative, "(I have |we had |)[(nothing but problems|nothing but trouble|nothing good to say|no end of trouble)] (about|with) the @"),
    (Positive, "the @ [(never disappoints|did not disappoint|didn't disappoint|never fails to impress|has never let me down|never lets us down)]"),
    (Negative, "the @ [(never fails to disappoint|did not impress|didn't impress|always lets me down|leaves a lot to be desired)]"),
    (Positive, "the @ (is|was) [(second to none|nothing short of amazing|nothing short of perfect|not bad at all|hard to beat|to die for)]"),
    (Negative, "the @ (is|was) [(anything but good|anything but pleasant|far from great|far from perfect|nothing short of awful|not good at all|less than ideal)]"),
    (Positive, "(I have |we've |I've |)[never (had|seen|known) (a better|better|such good|such a great)] @"),
    (Negative, "(I have |we've |I've |)[never (had|seen|known) (a worse|worse|such bad|such a poor)] @"),
];

/// Written as [`FRAMES`] are. They name no thing, where SemEval's manner would take the verb for one.
#[rustfmt::skip]
pub const BREAKDOWNS: &[(Polarity, &str)] = &[
    (Negative, "(it |it |mine |this one |they |both |)(just |suddenly |||)[(stopped|stopped|quit) (working|working|working|functioning|responding|running|turning on)](| after three days| after two months| within a year| in ten days| yesterday| for no reason| altogether)"),
    (Negative, "(after a few uses|a month later|then|one day|within weeks) (it|they) [(stopped|quit) (working|working|functioning|responding)]"),
    (Negative, "(it |mine |this one |)[(no longer works|died|gave out|broke down|stops working)](| after three days| after two months| within a year| already)"),
    (Positive, "(it |mine |this one |)[(still works|is still working|keeps working|has never stopped working)] (after three years|after all this time|years later|to this day)"),
];
