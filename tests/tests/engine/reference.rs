//! The encoder and the theme head in plain `f64`, as `docs/blob-format.md` gives them.

use std::collections::HashMap;

use tagtone_core::Blob;

type Row = Vec<f64>;

pub struct Reference<'a> {
    blob: Blob<'a>,
    tensors: HashMap<String, Row>,
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter()
        .zip(right)
        .map(|(left, right)| left * right)
        .sum()
}

fn add(left: &[f64], right: &[f64]) -> Row {
    left.iter()
        .zip(right)
        .map(|(left, right)| left + right)
        .collect()
}

impl<'a> Reference<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let blob = Blob::parse(bytes).unwrap();
        let values = |tensor| {
            blob.tensor(tensor)
                .iter()
                .map(|half| f64::from(half.to_f32()))
                .collect()
        };
        let tensors = blob
            .tensors()
            .map(|tensor| (tensor.to_string(), values(tensor)))
            .collect();
        Self { blob, tensors }
    }

    fn linear(&self, name: &str, x: &[f64]) -> Row {
        let rows = self.tensors[&format!("{name}.weight")].chunks(x.len());
        let y: Row = rows.map(|row| dot(row, x)).collect();
        match self.tensors.get(&format!("{name}.bias")) {
            Some(bias) => add(&y, bias),
            None => y,
        }
    }

    fn norm(&self, name: &str, x: &[f64]) -> Row {
        let mean = x.iter().sum::<f64>() / x.len() as f64;
        let x: Row = x.iter().map(|x| x - mean).collect();
        let spread = (dot(&x, &x) / x.len() as f64 + 1e-5).sqrt();
        let [weight, bias] =
            ["weight", "bias"].map(|part| &self.tensors[&format!("{name}.{part}")]);
        (0..x.len())
            .map(|at| x[at] / spread * weight[at] + bias[at])
            .collect()
    }

    fn layer(&self, layer: usize, x: &[Row]) -> Vec<Row> {
        let name = |part| format!("layer.{layer}.{part}");
        let [previous, next, slopes] =
            ["mix.previous", "mix.next", "slopes"].map(|part| &self.tensors[&name(part)]);
        let (width, size) = (previous.len(), previous.len() / slopes.len());
        let at = |t: usize, c: usize| x.get(t).map_or(0.0, |row| row[c]);
        let mixed = |t: usize, c: usize| {
            at(t, c) + previous[c] * at(t.wrapping_sub(1), c) + next[c] * at(t + 1, c)
        };
        let x: Vec<Row> = (0..x.len())
            .map(|t| (0..width).map(|c| mixed(t, c)).collect())
            .collect();
        let qkv: Vec<Row> = x.iter().map(|x| self.linear(&name("qkv"), x)).collect();
        let attended = |i: usize, column: usize| {
            let (head, first) = (column / size, column / size * size);
            let weight = |j: usize| {
                let score =
                    dot(&qkv[i][first..][..size], &qkv[j][width + first..]) / (size as f64).sqrt();
                (score - slopes[head] * i.abs_diff(j) as f64).exp()
            };
            let sum: f64 = (0..x.len())
                .map(|j| weight(j) * qkv[j][2 * width + column])
                .sum();
            sum / (0..x.len()).map(weight).sum::<f64>()
        };
        let output = |i: usize| {
            let attended: Row = (0..width).map(|column| attended(i, column)).collect();
            let x = self.norm(
                &name("attention_norm"),
                &add(&x[i], &self.linear(&name("out"), &attended)),
            );
            let hidden: Row = self
                .linear(&name("up"), &x)
                .iter()
                .map(|up| up.max(0.0))
                .collect();
            self.norm(
                &name("output_norm"),
                &add(&x, &self.linear(&name("down"), &hidden)),
            )
        };
        (0..x.len()).map(output).collect()
    }

    /// The vector h of each word of a sentence that fits the window.
    pub fn encode<'t>(&self, words: impl Iterator<Item = &'t str>) -> Vec<Row> {
        let d = self.blob.dimensions();
        let row =
            |name: &str, index: usize, length| &self.tensors[name][index * length..][..length];
        let (mut x, mut firsts) = (Vec::new(), Vec::new());
        for word in words.map(|word| self.blob.vocabulary().encode(word)) {
            firsts.push(x.len());
            for &id in &word.pieces {
                let piece = self.linear("embed.lift", row("embed.pieces", id.into(), d.rank));
                let place = add(
                    row("embed.positions", x.len(), d.width),
                    row("embed.cases", word.case as usize, d.width),
                );
                x.push(self.norm("embed.norm", &add(&piece, &place)));
            }
        }
        let x = (0..d.layers).fold(x, |x, layer| self.layer(layer, &x));
        firsts.iter().map(|&first| x[first].clone()).collect()
    }

    /// The theme of the weighted means of some words' h.
    pub fn theme(&self, parts: &[(f64, &[Row])]) -> Row {
        let mean = |rows: &[Row], column: usize| {
            rows.iter().map(|h| h[column]).sum::<f64>() / rows.len() as f64
        };
        let pooled = |column| {
            parts
                .iter()
                .map(|(weight, rows)| weight * mean(rows, column))
                .sum()
        };
        let theme = self.linear(
            "head.theme",
            &Row::from_iter((0..self.blob.dimensions().width).map(pooled)),
        );
        theme
            .iter()
            .map(|value| value / dot(&theme, &theme).sqrt())
            .collect()
    }
}
