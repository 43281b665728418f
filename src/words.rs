//! Numbers as people read them.

/// `1 core`, `2 cores`.
pub fn counted(number: impl std::fmt::Display, noun: &str) -> String {
    format!("{number} {noun}{}", if number.to_string() == "1" { "" } else { "s" })
}

pub fn duration(seconds: f64) -> String {
    let units = [(3.15576e7, "years"), (86400.0, "days"), (3600.0, "h"), (60.0, "min")];
    let (size, unit) = units.into_iter().find(|(size, _)| seconds >= 2.0 * size).unwrap_or((1.0, "s"));
    format!("{} {unit}", rounded(seconds / size))
}

/// Three significant digits, or all the whole ones, or from a billion on a power of ten.
pub fn rounded(value: f64) -> String {
    if value >= 1e9 {
        return format!("{value:.2e}");
    }
    format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 9.0) as usize * usize::from(value > 0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_read_well_at_every_scale() {
        let texts = [0.0, 0.01234, 7.0, 119.0, 600.0, 9000.0, 1e6, 1e10, 1e30].map(duration);
        assert_eq!(
            texts,
            [
                "0 s",
                "0.0123 s",
                "7.00 s",
                "119 s",
                "10.0 min",
                "2.50 h",
                "11.6 days",
                "317 years",
                "3.17e22 years"
            ]
        );
    }
}
