//! Int8 multiply-adds with nothing between them: the yardstick for benchmarks.

use core::hint::black_box;

use super::simd::{LANES, Quad, Simd, Task, unrolled};

const QUADS: usize = 256;

/// Does at least `multiply_adds` of them in a full register tile, and leaves their true number.
pub(super) struct Peak<'a> {
    pub(super) multiply_adds: &'a mut u64,
}

impl Task for Peak<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let round = (QUADS * S::TILE_ROWS * S::TILE_LINES * size_of::<[Quad; LANES]>()) as u64;
        let rounds = self.multiply_adds.div_ceil(round);
        *self.multiply_adds = rounds.saturating_mul(round);

        let (weights, inputs) = ([[[1; 4]; LANES]; 4], [[[1; 4]; 6]; QUADS]);
        let weights = black_box(&weights);
        let mut loaded = [simd.load_weights(&weights[0]); 4];
        unrolled!(line in ..S::TILE_LINES => { loaded[line] = simd.load_weights(&weights[line]); });
        let mut sums = [[simd.load_sums(&[0; LANES]); 4]; 6];
        for _ in 0..rounds {
            for inputs in black_box(&inputs) {
                unrolled!(row in ..S::TILE_ROWS => {
                    let input = simd.load_inputs(inputs[row]);
                    unrolled!(line in ..S::TILE_LINES => {
                        sums[row][line] = simd.dot(sums[row][line], input, loaded[line]);
                    });
                });
            }
        }
        let mut total = simd.splat(0.0);
        unrolled!(row in ..S::TILE_ROWS => {
            unrolled!(line in ..S::TILE_LINES => {
                total = simd.add(total, simd.to_floats(sums[row][line]));
            });
        });
        black_box(simd.sum(total));
    }
}
