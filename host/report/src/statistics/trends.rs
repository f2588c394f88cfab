//! Whether a rate has changed: Fisher's exact test of the latest reviews against all earlier ones.

use chrono::{Days, NaiveDate};
use serde::Serialize;
use statrs::distribution::{Discrete, Hypergeometric};

use super::rates::Rate;
use crate::review::Review;

/// The most that the chance may be of any false call in a whole report.
const LEVEL: f64 = 0.02;

/// The stretches that count as "lately", in days. The later half of the reviews is one more.
const STRETCHES: [u64; 5] = [7, 30, 61, 183, 365];
const SMALLEST_STRETCH: usize = 10;

/// What fewer reviews say is not tested, and so costs the others no power.
const FEWEST_TESTED: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Rising,
    Falling,
}

impl Direction {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Rising => "rising",
            Self::Falling => "falling",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Trend {
    pub direction: Direction,
    pub since: NaiveDate,
    pub lately: Rate,
    pub before: Rate,
}

/// The trend of each set of reviews, if it has one. Holm's method corrects for their number.
pub fn test(reviews: &[Review], sets: &[&[u32]]) -> Vec<Option<Trend>> {
    let in_order = |days: &mut dyn Iterator<Item = Option<NaiveDate>>| {
        let mut days = Vec::from_iter(days.flatten());
        days.sort_unstable();
        days
    };
    let all = in_order(&mut reviews.iter().map(|review| review.day));
    let starts = starts(&all);
    let mut tested = Vec::new();
    for (index, set) in sets.iter().enumerate() {
        let own = in_order(&mut set.iter().map(|&review| reviews[review as usize].day));
        if own.len() >= FEWEST_TESTED {
            let changes =
                Vec::from_iter(starts.iter().filter_map(|&since| change(&own, &all, since)));
            let least = changes
                .iter()
                .map(|&(chance, _)| chance)
                .fold(1.0, f64::min);
            tested.push((least, index, changes));
        }
    }
    tested.sort_by(|left, right| left.0.total_cmp(&right.0));

    let mut trends = vec![None; sets.len()];
    for (rank, (_, index, changes)) in tested.iter().enumerate() {
        let bar = LEVEL / ((tested.len() - rank) * starts.len()) as f64;
        let mut passed = changes
            .iter()
            .filter(|(chance, _)| *chance <= bar)
            .peekable();
        // The latest change gives the direction, and the clearest of that direction the figures.
        let Some(direction) = passed.peek().map(|(_, trend)| trend.direction) else {
            break;
        };
        let agreeing = passed.filter(|(_, trend)| trend.direction == direction);
        trends[*index] = agreeing
            .min_by(|left, right| left.0.total_cmp(&right.0))
            .map(|&(_, trend)| trend);
    }
    trends
}

/// The first day of each stretch, the latest first.
fn starts(days: &[NaiveDate]) -> Vec<NaiveDate> {
    let Some(last) = days.last() else {
        return Vec::new();
    };
    let stretches = STRETCHES
        .iter()
        .filter_map(|length| last.checked_sub_days(Days::new(length - 1)));
    let mut firsts =
        Vec::from_iter(stretches.map(|since| days.partition_point(|&day| day < since)));
    firsts.retain(|&first| 2 * first >= days.len());
    // The middle day goes to the later half, unless it is also the first.
    let middle = days[days.len() / 2];
    firsts.push(days.partition_point(|&day| day < middle || day == days[0]));
    firsts.retain(|&first| first.min(days.len() - first) >= SMALLEST_STRETCH);
    firsts.dedup();
    firsts.into_iter().map(|first| days[first]).collect()
}

/// The two-sided chance of so large a change since a day, unless the change is over.
fn change(own: &[NaiveDate], all: &[NaiveDate], since: NaiveDate) -> Option<(f64, Trend)> {
    let place = |days: &[NaiveDate], day: Option<NaiveDate>| {
        day.map_or(days.len(), |day| days.partition_point(|&other| other < day)) as u64
    };
    let between = |from, to| {
        let [count, of] = [own, all].map(|days| place(days, to) - place(days, Some(from)));
        Rate::new(count, of)
    };
    let (before, lately) = (between(all[0], Some(since)), between(since, None));
    let is_rising = lately.share() > before.share();

    // A spike that has passed is no trend, and nor is a step that was taken long ago.
    let length = lately.of as usize;
    let latest = |part: usize| between(all[all.len() - length.div_ceil(part)], None);
    let just_before = between(all[all.len().saturating_sub(2 * length)], Some(since));
    let holds = |later: Rate, earlier: Rate| match is_rising {
        true => later.share() > earlier.share(),
        false => later.share() < earlier.share(),
    };
    // In the last few reviews, only a return that is more than chance ends it.
    let has_returned = |last: Rate| {
        let expected = lately.share() * last.of as f64;
        !holds(last, before) && (last.count as f64 - expected).powi(2) > 4.0 * expected.max(1.0)
    };
    let lasts = holds(latest(2), before) && !has_returned(latest(4)) && !has_returned(latest(8));
    if !(lasts && holds(lately, just_before)) {
        return None;
    }

    let draws = Hypergeometric::new(all.len() as u64, own.len() as u64, lately.of).ok()?;
    let tail: &mut dyn Iterator<Item = u64> = match is_rising {
        true => &mut (lately.count..=lately.of.min(own.len() as u64)),
        false => &mut (0..=lately.count).rev(),
    };
    // Its own `cdf` sums every term, though all but the first few are nothing.
    let terms = tail
        .map(|count| draws.ln_pmf(count).exp())
        .take_while(|&term| term > 1e-18);
    let direction = if is_rising {
        Direction::Rising
    } else {
        Direction::Falling
    };
    Some((
        2.0 * terms.sum::<f64>(),
        Trend {
            direction,
            since,
            lately,
            before,
        },
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Five reviews a day for two years, the oldest first.
    fn reviews() -> Vec<Review> {
        let days = NaiveDate::from_ymd_opt(2023, 1, 1)
            .unwrap()
            .iter_days()
            .take(730);
        let review = |day| Review {
            day: Some(day),
            ..Review::default()
        };
        days.flat_map(|day| [day; 5]).map(review).collect()
    }

    fn direction(has: impl Fn(u32) -> bool) -> Option<Direction> {
        let set = Vec::from_iter((0..3650).filter(|&index| has(index)));
        test(&reviews(), &[&set])[0].map(|trend| trend.direction)
    }

    #[test]
    fn only_a_change_that_lasts_is_a_trend() {
        assert_eq!(
            direction(|index| index % 20 == 0 && index > 3350),
            Some(Direction::Rising)
        );
        assert_eq!(
            direction(|index| index % 5 == 0 && index < 3350),
            Some(Direction::Falling)
        );
        assert_eq!(direction(|index| index % 5 == 0), None);
        assert_ne!(
            direction(|index| (2800..2900).contains(&index)),
            Some(Direction::Rising)
        );
    }

    #[test]
    fn the_chance_is_fishers() {
        let all = Vec::from_iter(
            reviews()
                .iter()
                .step_by(5)
                .take(20)
                .flat_map(|review| review.day),
        );
        // 5 of the later 10 and none of the earlier: C(10,5) / C(20,5), doubled.
        let (chance, _) = change(&all[15..], &all, all[10]).unwrap();
        assert!((chance - 2.0 * 252.0 / 15504.0).abs() < 1e-9);
    }

    #[test]
    fn chance_alone_seldom_makes_a_trend_among_many_findings() {
        let (reviews, mut random) = (reviews(), fastrand::Rng::with_seed(1));
        let mut is_called = |_: &u32| {
            let sets = Vec::from_iter(
                (1..=100).map(|rank| random.choose_multiple(0..3650, 3 + 700 / rank)),
            );
            test(&reviews, &Vec::from_iter(sets.iter().map(Vec::as_slice)))
                .iter()
                .any(Option::is_some)
        };
        assert!((0..20).filter(|run| is_called(run)).count() <= 1);
    }
}
