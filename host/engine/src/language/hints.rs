//! Common words of the built-in models' languages. They settle short reviews, on which letters alone mislead.

use std::collections::HashMap;
use std::sync::LazyLock;

use whatlang::Lang;

/// A word that is also common in English, Dutch or Scandinavian is in no list but English's, and
/// then only if those others lack it.
const WORDS: [(Lang, &str); 6] = [
    (
        Lang::Eng,
        "about amazing and are awesome bad been but can could customer does easy excellent from good great has have \
         he his how issue it love loved more much my nice not on only our please poor really she should that the their \
         there they this too very well were what when with work works would you your",
    ),
    (
        Lang::Spa,
        "además ahora aplicación atención bien buen buena bueno como con cuando del el ellos es esta este está \
         excelente fue fácil gracias habitación hay la las le lo los mal mala malo mejor mi mucho muy más nada nunca para pero \
         por pésimo que quiero recomendable rápido se servicio siempre sin también todo todos un una y",
    ),
    (
        Lang::Fra,
        "accueil ai appli au aucun aucune aux avec beaucoup bien bon bonne ce cela cette dans des dommage est et \
         fait il je la le les mais merci mon ne nous pas peu plats pour prix que qui rapide rien sans se sont suis \
         sur toujours tout tres trop très un une vous à ça été",
    ),
    (
        Lang::Deu,
        "aber alles auch auf aus bin bis bisher danke das dem ein eine einfach es für ganz geht gerne gut gute guter habe \
         ich immer ist jetzt kann kein keine leider lieferung mehr mich mir mit nach nicht nichts noch nur qualität schlecht \
         schnell schnelle schon schön sehr sich sie sind und viel wie wieder wir wird wurde zu zufrieden zum",
    ),
    (
        Lang::Ita,
        "anche bene buon buona buono che ci con consiglio da del della di e ed gli grazie ha ho il la le ma mi molto \
         nel non ottima ottimo per perfetto però pessimo più prezzo prodotto qualità questo se si sono tutto un una è",
    ),
    (
        Lang::Por,
        "ainda ao atendimento bem boa bom chegou com como comprei da e entrega eu excelente foi gostei isso jogo mais \
         mas melhor meu muito nada nao nunca não o os para pois por produto péssimo que recomendo ruim rápido se sem \
         só tem tudo um uma veio é ótima ótimo",
    ),
];

/// For each word, a bit for each language that has it.
static LANGUAGES: LazyLock<HashMap<&str, u8>> = LazyLock::new(|| {
    let mut languages = HashMap::new();
    for (index, (_, words)) in WORDS.iter().enumerate() {
        for word in words.split_whitespace() {
            *languages.entry(word).or_default() |= 1 << index;
        }
    }
    languages
});

/// How many of a text's words are common in each language.
pub struct Hints([usize; WORDS.len()]);

impl Hints {
    pub fn of(text: &str) -> Self {
        let mut counts = [0; WORDS.len()];
        for word in text
            .to_lowercase()
            .split(|letter: char| !letter.is_alphabetic())
        {
            let bits = LANGUAGES.get(word).copied().unwrap_or(0);
            for (index, count) in counts.iter_mut().enumerate() {
                *count += usize::from(bits >> index & 1);
            }
        }
        Self(counts)
    }

    /// None for a language that has no list.
    pub fn count(&self, lang: Lang) -> Option<usize> {
        let index = WORDS.iter().position(|(listed, _)| *listed == lang)?;
        Some(self.0[index])
    }

    /// The language with the most, and how many. The first of the `favoured` wins a tie.
    pub fn best(&self, favoured: [Option<Lang>; 2]) -> (Lang, usize) {
        let merit =
            |&(lang, count): &(Lang, usize)| (count, favoured.map(|other| other == Some(lang)));
        let counts = WORDS.iter().map(|(lang, _)| *lang).zip(self.0);
        counts.max_by_key(merit).unwrap_or((Lang::Eng, 0))
    }
}
