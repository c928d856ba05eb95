//! What the figures were measured on.

/// The processor's name as it gives it, or else its architecture.
pub fn processor() -> String {
    #[cfg(target_arch = "x86_64")]
    {
        let words = (0x8000_0002..=0x8000_0004).map(std::arch::x86_64::__cpuid);
        let bytes: Vec<u8> =
            words.flat_map(|w| [w.eax, w.ebx, w.ecx, w.edx]).flat_map(u32::to_le_bytes).collect();
        String::from_utf8_lossy(&bytes).trim_matches(['\0', ' ']).to_owned()
    }
    #[cfg(not(target_arch = "x86_64"))]
    std::env::consts::ARCH.to_owned()
}
