//! Maps that are matrices.

use std::array::from_fn;

/// Homogeneous, over x, y, z and w. A map of the plane leaves z alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix(pub(super) [[f64; 4]; 4]);

impl Matrix {
    /// Each axis is multiplied by its factor, and then has its shift added.
    pub(super) fn scaling(along: impl Fn(usize) -> [f64; 2]) -> Self {
        let mut rows = from_fn(|row| from_fn(|column| f64::from(row == column)));
        for (axis, row) in rows[..3].iter_mut().enumerate() {
            [row[axis], row[3]] = along(axis);
        }
        Self(rows)
    }

    fn of_plane([[a, b, c], [d, e, f], [g, h, i]]: [[f64; 3]; 3]) -> Self {
        Self([[a, b, 0.0, c], [d, e, 0.0, f], [0.0, 0.0, 1.0, 0.0], [g, h, 0.0, i]])
    }

    /// This map, and then `next`.
    pub(super) fn then(self, next: Self) -> Self {
        Self(from_fn(|row| from_fn(|column| (0..4).map(|k| next.0[row][k] * self.0[k][column]).sum())))
    }

    /// NaNs, if the determinant is 0 or lost in the rounding of its terms.
    pub(super) fn inverse(self) -> Self {
        // The determinant without that row and column, and the sum of the sizes of its terms.
        let minor = |row: usize, column: usize| {
            let without = |skipped: usize, index: usize| index + usize::from(index >= skipped);
            let at = |i: usize, j: usize| self.0[without(row, i)][without(column, j % 3)];
            let terms = [0, 1, 2]
                .map(|j| [at(1, j + 1) * at(2, j + 2), -at(1, j + 2) * at(2, j + 1)].map(|x| x * at(0, j)));
            let (terms, sign) =
                (terms.as_flattened(), if (row + column).is_multiple_of(2) { 1.0 } else { -1.0 });
            (sign * terms.iter().sum::<f64>(), terms.iter().map(|term| term.abs()).sum::<f64>())
        };
        let minors: [[_; 4]; 4] = from_fn(|row| from_fn(|column| minor(row, column)));
        let determinant: f64 = (0..4).map(|column| self.0[0][column] * minors[0][column].0).sum();
        let terms: f64 = (0..4).map(|column| self.0[0][column].abs() * minors[0][column].1).sum();
        let reciprocal = if determinant.abs() > 1e-12 * terms { determinant.recip() } else { f64::NAN };
        Self(from_fn(|row| from_fn(|column| minors[column][row].0 * reciprocal)))
    }
}

/// An affine map of an image, or with `AXES = 3` of a volume. It says where each position of the source goes in the
/// target.
///
/// ```
/// # use texref_core::resample::Affine;
/// let halved = Affine::new([[0.5, 0.0, 0.0], [0.0, 0.5, 0.0]]);
/// let turned_and_halved = Affine::rotation(0.3, [320.0, 240.0]).then(halved);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine<const AXES: usize = 2>(pub(super) Matrix);

impl Affine {
    /// Each row has the factors of x and y, and then a shift.
    pub fn new([x, y]: [[f64; 3]; 2]) -> Self {
        Self(Matrix::of_plane([x, y, [0.0, 0.0, 1.0]]))
    }

    /// Turns the picture about that position by an angle in radians: anticlockwise, if y runs downwards.
    pub fn rotation(angle: f64, [x, y]: [f64; 2]) -> Self {
        let (sine, cosine) = angle.sin_cos();
        Self::new([[cosine, sine, x - cosine * x - sine * y], [-sine, cosine, y + sine * x - cosine * y]])
    }
}

impl Affine<3> {
    /// Each row has the factors of x, y and z, and then a shift.
    pub fn of_volume([x, y, z]: [[f64; 4]; 3]) -> Self {
        Self(Matrix([x, y, z, [0.0, 0.0, 0.0, 1.0]]))
    }
}

impl<const AXES: usize> Affine<AXES> {
    /// Leaves each position where it is.
    pub const IDENTITY: Self = Self(Matrix([
        [1.0, 0.0, 0.0, 0.0],
        [0.0, 1.0, 0.0, 0.0],
        [0.0, 0.0, 1.0, 0.0],
        [0.0, 0.0, 0.0, 1.0],
    ]));

    /// This map, and then `next`.
    pub fn then(self, next: Self) -> Self {
        Self(self.0.then(next.0))
    }

    /// The opposite map. Use it for a matrix that says where each pixel of the target comes from. That of a singular
    /// matrix is refused when it is used.
    pub fn inverse(self) -> Self {
        Self(self.0.inverse())
    }
}

/// A homography of an image. It says where each position of the source goes in the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Perspective(pub(super) Matrix);

impl Perspective {
    /// The rows give x, y and the number that both are divided by. Each has the factors of x and y, and a constant.
    pub fn new(rows: [[f64; 3]; 3]) -> Self {
        Self(Matrix::of_plane(rows))
    }

    /// The opposite map, as for [`Affine::inverse`].
    pub fn inverse(self) -> Self {
        Self(self.0.inverse())
    }
}
