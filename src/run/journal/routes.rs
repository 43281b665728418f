//! The routes by which records were computed, as far as they make a sum more certain.

use crate::method::Route;
use crate::{Kernel, Method};

/// A kind of [`Route`], by its name in a journal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum RouteKind {
    Fastest,
    Detour,
    Scalar,
}

impl RouteKind {
    /// Only the multiplier has a detour of its own. The other methods take their scalar route for it.
    pub fn of(route: Route, method: Method) -> (Self, Kernel) {
        match route {
            Route::Fastest(cpu) => (Self::Fastest, cpu.kernel()),
            Route::Detour(cpu) if method.splits_colours() => (Self::Detour, cpu.kernel()),
            Route::Detour(_) | Route::Scalar => (Self::Scalar, Kernel::Portable),
        }
    }
}

/// A set of routes that run different code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Routes(u16);

impl Routes {
    pub fn only(kind: RouteKind, kernel: Kernel, method: Method) -> Self {
        let uses_kernel = kind != RouteKind::Scalar && method.uses_kernel();
        Self(1 << (3 * if uses_kernel { kernel as usize } else { 0 } + kind as usize))
    }

    pub fn of(route: Route, method: Method) -> Self {
        let (kind, kernel) = RouteKind::of(route, method);
        Self::only(kind, kernel, method)
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}
