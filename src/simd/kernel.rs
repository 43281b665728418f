//! Choosing an instruction set at run time.

#[cfg(test)]
use super::model::{BasicModel, Model};
#[cfg(target_arch = "aarch64")]
use super::neon::Neon;
use super::{Compress, Simd, portable::Portable};
#[cfg(target_arch = "x86_64")]
use super::{avx2::Avx2, avx512::Avx512};
use crate::Error;

/// The instruction set that a count runs on. It never changes a result.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Kernel {
    /// The fastest that this CPU has.
    #[default]
    Auto,
    /// AVX-512: Intel from Skylake-SP, AMD from Zen 4. It uses BITALG, VBMI and VBMI2 where the CPU has all three.
    Avx512,
    /// AVX2 with BMI2.
    Avx2,
    /// The vector instructions of 64-bit Arm.
    Neon,
    /// Plain Rust, for any CPU.
    Portable,
}

impl Kernel {
    /// The kernels that this CPU can run, fastest first.
    pub fn available() -> Vec<Self> {
        Cpu::all().map(Cpu::kernel).collect()
    }
}

/// Work that is generic over the instruction set.
pub(crate) trait WithSimd: Sized {
    type Output;

    fn with_simd<S: Simd>(self, simd: S) -> Self::Output;

    /// Called instead of `with_simd` where the instruction set can compress.
    fn with_compress<S: Compress>(self, simd: S) -> Self::Output {
        self.with_simd(simd)
    }
}

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cpu {
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512<true>),
    #[cfg(target_arch = "x86_64")]
    BasicAvx512(Avx512<false>),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
    Portable,
    #[cfg(test)]
    Model(Model),
    #[cfg(test)]
    BasicModel(BasicModel),
}

impl Cpu {
    /// Those of this CPU, and the models of AVX-512.
    #[cfg(test)]
    pub fn with_models() -> impl Iterator<Item = Self> {
        Self::all().chain([Self::Model(Portable), Self::BasicModel(Portable)])
    }

    /// Fastest first.
    pub fn all() -> impl Iterator<Item = Self> {
        let detected = [
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Self::Avx512).or_else(|| Avx512::detect().map(Self::BasicAvx512)),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            Neon::detect().map(Self::Neon),
            Some(Self::Portable),
        ];
        detected.into_iter().flatten()
    }

    pub fn select(kernel: Kernel) -> Result<Self, Error> {
        Self::all()
            .find(|cpu| kernel == Kernel::Auto || kernel == cpu.kernel())
            .ok_or(Error::KernelUnavailable(kernel))
    }

    pub fn kernel(self) -> Kernel {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) | Self::BasicAvx512(_) => Kernel::Avx512,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => Kernel::Avx2,
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => Kernel::Neon,
            Self::Portable => Kernel::Portable,
            #[cfg(test)]
            Self::Model(_) | Self::BasicModel(_) => Kernel::Avx512,
        }
    }

    pub fn run<T: WithSimd>(self, work: T) -> T::Output {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(simd) => work.with_compress(simd),
            #[cfg(target_arch = "x86_64")]
            Self::BasicAvx512(simd) => work.with_compress(simd),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(simd) => work.with_compress(simd),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(simd) => work.with_compress(simd),
            Self::Portable => work.with_simd(Portable::<1, 4>),
            #[cfg(test)]
            Self::Model(simd) => work.with_compress(simd),
            #[cfg(test)]
            Self::BasicModel(simd) => work.with_simd(simd),
        }
    }
}
