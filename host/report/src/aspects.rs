//! The table of aspects: how often each thing is praised and faulted, in the reviews that count.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use indexmap::IndexMap;

use crate::counts::Counts;
use crate::renumbering::sorted;
use crate::review::Review;
use crate::slices::Slices;
use crate::spelling::{Merges, tidy};

/// One aspect, in all its spellings.
#[derive(Default)]
pub struct Aspect {
    pub name: String,
    /// The commonest first.
    pub spellings: Vec<String>,
    pub counts: Counts,
    /// By index into the report's groups, and its periods.
    pub groups: BTreeMap<u32, Counts>,
    pub periods: BTreeMap<u32, Counts>,
}

#[derive(Default)]
struct Spelled {
    given_name: Option<String>,
    uses: HashMap<String, u64>,
}

#[derive(Default)]
pub struct AspectRegister(IndexMap<String, Spelled>);

impl AspectRegister {
    pub fn index(&mut self, term: &str, merges: &mut Merges) -> u32 {
        let spelling = tidy(term);
        let (key, name) = merges.resolve(&spelling);
        let new = || Spelled {
            given_name: name.map(String::from),
            ..Spelled::default()
        };
        let entry = self.0.entry(key);
        let index = entry.index() as u32;
        *entry.or_insert_with(new).uses.entry(spelling).or_default() += 1;
        index
    }

    /// The aspects, the most mentioned first. The reviews' mentions are renumbered to match.
    pub fn count(self, reviews: &mut [Review], slices: &mut Slices) -> Vec<Aspect> {
        let mut aspects = Vec::from_iter(self.0.into_values().map(Spelled::into_aspect));
        for review in &*reviews {
            let verdicts = review
                .mentions
                .iter()
                .map(|mention| (mention.of as usize, mention.polarity.into()));
            for (aspect, polarity) in BTreeSet::from_iter(verdicts) {
                let aspect = &mut aspects[aspect];
                aspect.counts.add(polarity);
                for (index, slices, own) in [
                    (review.group, &mut slices.groups, &mut aspect.groups),
                    (review.period, &mut slices.periods, &mut aspect.periods),
                ] {
                    if let Some(index) = index {
                        slices[index as usize].aspects.add(polarity);
                        own.entry(index).or_default().add(polarity);
                    }
                }
            }
        }
        let (mut aspects, places) = sorted(aspects, |aspect| {
            (Reverse(aspect.counts.mentions()), aspect.name.clone())
        });
        for mention in reviews.iter_mut().flat_map(|review| &mut review.mentions) {
            mention.of = places[mention.of as usize];
        }
        // Only a repeat had these.
        aspects.retain(|aspect| aspect.counts.mentions() > 0);
        aspects
    }
}

impl Spelled {
    fn into_aspect(self) -> Aspect {
        let uses = self.uses.into_iter();
        let mut uses =
            Vec::from_iter(uses.map(|(spelling, uses)| (Reverse(uses), spelling.len(), spelling)));
        uses.sort();
        let spellings: Vec<_> = uses.into_iter().map(|(.., spelling)| spelling).collect();
        Aspect {
            name: self.given_name.unwrap_or_else(|| spellings[0].clone()),
            spellings,
            ..Aspect::default()
        }
    }
}
