//! The user's choices.

use crate::own_topics::OwnTopics;
use crate::periods::Period;
use crate::spelling::Merges;

/// What a report is to show.
#[derive(Default)]
pub struct Setup {
    /// The page's title.
    pub title: String,
    /// The user's own names for aspects.
    pub merges: Merges,
    /// The user's own topics.
    pub topics: OwnTopics,
    /// The name of the column that the records' groups come from.
    pub by: Option<String>,
    /// The name of the column of their dates, for the report to tell.
    pub date: Option<String>,
    /// The same for their ratings.
    pub rating: Option<String>,
    /// The trend's steps. With none they suit the dates.
    pub period: Option<Period>,
}
