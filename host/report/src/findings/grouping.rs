//! Gathers phrases that mean the same.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tagtone_meanings::Meaning;

use super::phrases::Phrases;

/// Of each topic, the commonest phrases form the groups. The rest only join them.
const SEEDS: usize = 2000;

/// The most groups that a topic keeps, and how many of the largest take phrases from any topic.
const GROUPS_A_TOPIC: usize = 60;
const OPEN_GROUPS: usize = 40;

/// What a group loses in a close call if the phrase itself is all of it.
const OWN_WEIGHT: f32 = 0.3;

/// The least cosine between the typical phrases of twins.
const TYPICALS_ALIKE: f32 = 0.6;

/// A group is a verdict on the whole if this share of its opinions have that topic.
const OVERALL_SHARE: f32 = 0.4;

/// The cosines at which things are near enough.
#[derive(Clone, Copy)]
pub struct Nearness {
    /// A phrase and a group.
    pub join: f32,
    /// Two groups.
    pub merge: f32,
    /// What both must exceed if their topics differ.
    pub across: f32,
    /// Two finished groups, whatever their topics.
    pub twins: f32,
}

/// A phrase, and how many opinions use it.
pub type Use = (usize, u32);

pub struct Group {
    /// The topic that it grew from.
    pub topic: u16,
    pub centre: Meaning,
    /// Each with its cosine to the centre.
    pub members: Vec<(Use, f32)>,
}

struct Seed {
    topics: Vec<u16>,
    sum: Meaning,
    centre: Meaning,
    weight: u32,
}

impl Seed {
    fn absorb(&mut self, other: Self) {
        self.sum.add(&other.sum, 1.0);
        self.weight += other.weight;
        // A loose group has a shorter centre, or it would draw in whatever shares a word with it.
        let tightness = self.sum.dot(&self.sum).sqrt() / self.weight as f32;
        self.centre = Meaning::NONE;
        self.centre.add(&self.sum.unit(), tightness.sqrt());
        for topic in other.topics {
            if !self.topics.contains(&topic) {
                self.topics.push(topic);
            }
        }
    }
}

/// Groups phrases of one polarity. One that is near no group is in none.
pub fn group(
    phrases: &Phrases,
    uses: &[Use],
    meaning: impl Fn(usize) -> Option<Meaning>,
    nearness: Nearness,
) -> Vec<Group> {
    let mut topics = BTreeMap::<_, Vec<Use>>::new();
    for &(phrase, count) in uses {
        topics
            .entry(phrases.items[phrase].topic)
            .or_default()
            .push((phrase, count));
    }
    let mut seeds = Vec::new();
    for (&topic, uses) in &mut topics {
        uses.sort_by_key(|&(_, count)| Reverse(count));
        let single = |&(phrase, weight): &Use| {
            let (centre, mut sum) = (meaning(phrase)?, Meaning::NONE);
            sum.add(&centre, weight as f32);
            Some(Seed {
                topics: vec![topic],
                sum,
                centre,
                weight,
            })
        };
        let singles = uses.iter().filter_map(single).take(SEEDS);
        let mut own = gather(gather(singles, nearness.join), nearness.merge);
        own.truncate(GROUPS_A_TOPIC);
        seeds.extend(own);
    }
    seeds.sort_by_key(|seed| Reverse(seed.weight));
    let seeds = gather(seeds, nearness.merge.max(nearness.across));

    let group = |seed: &Seed| Group {
        topic: seed.topics[0],
        centre: seed.sum.unit(),
        members: Vec::new(),
    };
    let mut groups = Vec::from_iter(seeds.iter().map(group));
    for (topic, uses) in topics {
        let bar = |(index, seed): (usize, &Seed)| match seed.topics.contains(&topic) {
            true => Some((index, nearness.join)),
            false => (index < OPEN_GROUPS).then_some((index, nearness.join.max(nearness.across))),
        };
        let bars = Vec::from_iter(seeds.iter().enumerate().filter_map(bar));
        for (phrase, count) in uses {
            let Some(meaning) = meaning(phrase) else {
                continue;
            };
            // A large group wins a close call, so that a phrase is not kept by its own small one.
            let near = bars.iter().filter_map(|&(index, bar)| {
                let (cosine, weight) = (seeds[index].centre.dot(&meaning), seeds[index].weight);
                let others = weight.saturating_sub(count) as f32 / weight as f32;
                (cosine >= bar).then_some((index, cosine, cosine - OWN_WEIGHT * (1.0 - others)))
            });
            if let Some((index, cosine, _)) =
                near.reduce(|best, next| if next.2 > best.2 { next } else { best })
            {
                groups[index].members.push(((phrase, count), cosine));
            }
        }
    }
    groups.retain(|group| !group.members.is_empty());
    let mut groups = without_twins(groups, nearness.twins, &meaning);
    // Overall verdicts form groups too, which draw off their like from other topics.
    groups.retain(|group| !group.is_overall(phrases));
    groups
}

impl Group {
    fn is_overall(&self, phrases: &Phrases) -> bool {
        let (mut all, mut overall) = (0, 0);
        for &((phrase, count), _) in &self.members {
            all += count;
            overall += count * u32::from(phrases.is_overall(phrases.items[phrase].topic));
        }
        phrases.is_overall(self.topic) || overall as f32 >= OVERALL_SHARE * all as f32
    }

    /// Puts the centre amid the members that it ended with.
    pub fn settle(&mut self, meaning: impl Fn(usize) -> Option<Meaning>) {
        let meanings = self
            .members
            .iter()
            .map(|&((phrase, _), _)| meaning(phrase).unwrap_or(Meaning::NONE));
        let (meanings, mut sum) = (Vec::from_iter(meanings), Meaning::NONE);
        for (meaning, &((_, count), _)) in meanings.iter().zip(&self.members) {
            sum.add(meaning, count as f32);
        }
        self.centre = sum.unit();
        for (meaning, (_, cosine)) in meanings.iter().zip(&mut self.members) {
            *cosine = self.centre.dot(meaning);
        }
    }
}

/// Gives a group's members to a larger one that points the same way, however loose either is.
/// Their typical phrases must be near too: "can't log in" is not "account closed".
fn without_twins(
    groups: Vec<Group>,
    least: f32,
    meaning: impl Fn(usize) -> Option<Meaning>,
) -> Vec<Group> {
    let (mut kept, mut typicals) = (Vec::<Group>::new(), Vec::<Meaning>::new());
    for group in groups {
        let merit = |&((_, count), cosine): &(Use, f32)| cosine * (count as f32).powf(0.1);
        let best = group
            .members
            .iter()
            .max_by(|left, right| merit(left).total_cmp(&merit(right)));
        let typical = best
            .and_then(|&((phrase, _), _)| meaning(phrase))
            .unwrap_or(Meaning::NONE);
        let twin = nearest(kept.iter().map(|other| &other.centre), &group.centre, least);
        match twin.filter(|&(index, _)| typicals[index].dot(&typical) >= TYPICALS_ALIKE) {
            Some((index, _)) => kept[index].members.extend(group.members),
            None => {
                kept.push(group);
                typicals.push(typical);
            }
        }
    }
    kept
}

/// The index of the nearest centre and its cosine, if that is at least `least`.
fn nearest<'a>(
    centres: impl Iterator<Item = &'a Meaning>,
    to: &Meaning,
    least: f32,
) -> Option<(usize, f32)> {
    let cosines = centres.map(|centre| centre.dot(to)).enumerate();
    let nearest = cosines.reduce(|best, next| if next.1 > best.1 { next } else { best });
    nearest.filter(|&(_, cosine)| cosine >= least)
}

/// Each seed in turn joins the nearest before it, if one is near enough. The heaviest come first.
fn gather(seeds: impl IntoIterator<Item = Seed>, least: f32) -> Vec<Seed> {
    let mut gathered = Vec::<Seed>::new();
    for seed in seeds {
        match nearest(
            gathered.iter().map(|other| &other.centre),
            &seed.centre,
            least,
        ) {
            Some((index, _)) => gathered[index].absorb(seed),
            None => gathered.push(seed),
        }
    }
    gathered.sort_by_key(|seed| Reverse(seed.weight));
    gathered
}
