//! Renews the private copy of a mip level that a texture cannot read where it is.
//!
//! A texture over the copy counts as a read of the level, which orders it against later writes and the drop.

use texref_types::UsageFlags;

use crate::copy::device;
use crate::copy::device_box::DeviceBox;
use crate::error::Result;
use crate::memory::allocation::{Allocation, LevelCopy};
use crate::memory::part::Part;
use crate::memory::storage_use::StorageUse;
use crate::plan::direction::Direction;
use crate::plan::extent::ArrayPlan;
use crate::plan::layout::Layout;
use crate::plan::uses::Access;
use crate::sys::lock::lock;

/// Brings `copy` up to date on the stream that is reading its level.
///
/// Other code's array may have been written unseen, so it is copied each time. A kernel that is reading the copy
/// meanwhile is reading the level too, so the texels are rewritten as they are.
#[cold]
pub(super) fn renew(copy: &LevelCopy, reading: &StorageUse<'_>) -> Result<()> {
    let (chain @ &Allocation { format, shape, ref context, .. }, part) = reading.memory();
    let (mut copied_after, level) = (lock(&copy.copied_after), chain.levels(part).start);
    let array = match copy.array.get() {
        Some(array) => array,
        None => {
            let plan = ArrayPlan {
                format,
                shape,
                size: chain.level_size(level),
                usage: UsageFlags::default(),
                levels: None,
            };
            let array = Allocation::array(reading.stream(), &plan)?;
            copy.array.get_or_init(|| array)
        }
    };
    let writes = Some(chain.writes(level)).filter(|_| !chain.is_foreign());
    let access = if writes.is_some() && writes == *copied_after { Access::Read } else { Access::Write };
    // Even a copy that is current may still be under way on another stream.
    let target = StorageUse::new(reading.stream(), array, Part::Level(0), access)?;
    if access == Access::Write {
        let [from, to] = [reading, &target].map(DeviceBox::of_storage);
        device::copy(context, Direction::Upload, from, Layout::Texels, to)?;
        reading.stream().confirm()?;
        *copied_after = writes;
    }
    Ok(())
}
