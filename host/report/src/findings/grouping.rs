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

/// The cosines at which things are near enough.
#[derive(Clone, Copy)]
pub struct Nearness {
    /// A phrase and a group.
    pub join: f32,
    /// Two groups.
    pub merge: f32,
    /// What both must exceed if their topics differ.
    pub across: f32,
}

/// A phrase, and how many opinions use it.
pub type Use = (usize, u32);

pub struct Group {
    /// The topic that it grew from.
    pub topic: Option<u16>,
    pub centre: Meaning,
    /// Each with its cosine to the centre.
    pub members: Vec<(Use, f32)>,
}

struct Seed {
    topics: Vec<Option<u16>>,
    sum: Meaning,
    centre: Meaning,
    weight: u32,
}

impl Seed {
    fn absorb(&mut self, other: Self) {
        self.sum.add(&other.sum, 1.0);
        self.centre = self.sum.unit();
        self.weight += other.weight;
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
    for (&topic, uses) in topics
        .iter_mut()
        .filter(|(topic, _)| !phrases.is_overall(**topic))
    {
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
        centre: seed.centre.clone(),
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
    groups
}

/// Each seed in turn joins the nearest before it, if one is near enough. The heaviest come first.
fn gather(seeds: impl IntoIterator<Item = Seed>, least: f32) -> Vec<Seed> {
    let mut gathered = Vec::<Seed>::new();
    for seed in seeds {
        let cosines = gathered
            .iter()
            .map(|other| other.centre.dot(&seed.centre))
            .enumerate();
        let nearest = cosines.reduce(|best, next| if next.1 > best.1 { next } else { best });
        match nearest.filter(|&(_, cosine)| cosine >= least) {
            Some((index, _)) => gathered[index].absorb(seed),
            None => gathered.push(seed),
        }
    }
    gathered.sort_by_key(|seed| Reverse(seed.weight));
    gathered
}
