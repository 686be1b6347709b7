//! CSV in which text stays text: no cell that a spreadsheet opens runs as a formula.

pub fn csv<R>(rows: impl IntoIterator<Item = R>) -> Result<Vec<u8>, csv::Error>
where
    R: IntoIterator<Item = String>,
{
    let mut writer = csv::Writer::from_writer(vec![]);
    for row in rows {
        writer.write_record(row.into_iter().map(neutralised))?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

fn neutralised(cell: String) -> String {
    let formula = cell.trim_start().starts_with(['=', '+', '-', '@']);
    if formula || cell.starts_with(['\t', '\r', '\n']) { format!("'{cell}") } else { cell }
}
