//! A DataFrame's rows, through Arrow's C stream interface.

use std::io;

use arrow_array::cast::AsArray;
use arrow_array::ffi_stream::RecordBatchStreamReader;
use arrow_array::timezone::Tz;
use arrow_array::types::*;
use arrow_array::{Array, RecordBatch, RecordBatchReader};
use arrow_schema::{DataType, TimeUnit};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::failure::wrong_value;

/// The header, then the rows of what `__arrow_c_stream__` gave.
#[allow(unsafe_code, reason = "the interface is C's")]
pub fn rows(
    capsule: &Bound<'_, PyCapsule>,
) -> PyResult<impl Iterator<Item = io::Result<Vec<String>>> + Send + use<>> {
    let stream = capsule.pointer_checked(Some(c"arrow_array_stream"))?;
    // SAFETY: a capsule of that name holds an `ArrowArrayStream`. This moves it out, and leaves a
    // released one for the capsule to drop.
    let batches = unsafe { RecordBatchStreamReader::from_raw(stream.as_ptr().cast()) };
    let batches = batches.map_err(wrong_value)?;
    let header = Vec::from_iter(
        batches
            .schema()
            .fields()
            .iter()
            .map(|field| field.name().clone()),
    );
    let rows = batches.flat_map(|batch| {
        let count = batch.as_ref().map_or(1, RecordBatch::num_rows);
        (0..count).map(move |row| match &batch {
            Ok(batch) => Ok(Vec::from_iter(
                batch
                    .columns()
                    .iter()
                    .map(|column| cell(column, row).unwrap_or_default()),
            )),
            Err(error) => Err(io::Error::other(error.to_string())),
        })
    });
    Ok([Ok(header)].into_iter().chain(rows))
}

/// A value as a table would hold it. Lists, structs and the like are no review, date or rating.
fn cell(column: &dyn Array, row: usize) -> Option<String> {
    macro_rules! number {
        ($kind:ty) => {
            column.as_primitive::<$kind>().value(row).to_string()
        };
    }
    if column.is_null(row) {
        return None;
    }
    Some(arrow_array::downcast_integer_array!(
        column => column.value(row).to_string(),
        DataType::Utf8 => column.as_string::<i32>().value(row).into(),
        DataType::LargeUtf8 => column.as_string::<i64>().value(row).into(),
        DataType::Utf8View => column.as_string_view().value(row).into(),
        DataType::Boolean => column.as_boolean().value(row).to_string(),
        DataType::Float16 => number!(Float16Type),
        DataType::Float32 => number!(Float32Type),
        DataType::Float64 => number!(Float64Type),
        DataType::Decimal128(..) => column.as_primitive::<Decimal128Type>().value_as_string(row),
        DataType::Date32 => column.as_primitive::<Date32Type>().value_as_date(row)?.to_string(),
        DataType::Date64 => column.as_primitive::<Date64Type>().value_as_date(row)?.to_string(),
        DataType::Timestamp(TimeUnit::Second, zone) => day::<TimestampSecondType>(column, row, zone.as_deref())?,
        DataType::Timestamp(TimeUnit::Millisecond, zone) => day::<TimestampMillisecondType>(column, row, zone.as_deref())?,
        DataType::Timestamp(TimeUnit::Microsecond, zone) => day::<TimestampMicrosecondType>(column, row, zone.as_deref())?,
        DataType::Timestamp(TimeUnit::Nanosecond, zone) => day::<TimestampNanosecondType>(column, row, zone.as_deref())?,
        DataType::Dictionary(..) => {
            let dictionary = column.as_any_dictionary();
            cell(dictionary.values(), cell(dictionary.keys(), row)?.parse().ok()?)?
        }
        _ => return None,
    ))
}

/// The day in the column's own zone.
fn day<T: ArrowTimestampType>(
    column: &dyn Array,
    row: usize,
    zone: Option<&str>,
) -> Option<String> {
    let zone: Tz = zone.unwrap_or("UTC").parse().ok()?;
    let time = column
        .as_primitive::<T>()
        .value_as_datetime_with_tz(row, zone)?;
    Some(time.date_naive().to_string())
}
