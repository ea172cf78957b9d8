package io.feedberg.table;

import io.feedberg.config.FieldType;
import io.feedberg.storage.StrictTransaction;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.types.Types;
import org.slf4j.LoggerFactory;

/**
 * Iceberg rolls back rows, but not the schema. After a rollback across a retype, the files have
 * their values under another field ID than the schema reads, and rewriting them would lose those.
 */
public final class RetypeRollback {
  private RetypeRollback() {}

  /** Gives each retyped column the ID and the type that it has in the current snapshot. */
  public static void restoreColumns(StrictTransaction transaction) {
    Table table = transaction.table();
    Snapshot snapshot = table.currentSnapshot();
    Schema written =
        snapshot == null || snapshot.schemaId() == null
            ? null
            : table.schemas().get(snapshot.schemaId());
    if (written == null || written.schemaId() == table.schema().schemaId()) {
      return;
    }
    List<Types.NestedField> columns = new ArrayList<>();
    for (Types.NestedField column : table.schema().columns()) {
      Types.NestedField old =
          written.findField(column.fieldId()) == null
              ? SchemaHistory.retypedFrom(table, column, written.asStruct())
              : null;
      if (old != null) {
        LoggerFactory.getLogger(RetypeRollback.class)
            .warn(
                "{} was rolled back across a retype, so its column {} goes back to {} too",
                IngestTables.nameOf(table),
                column.name(),
                FieldType.of(old.type()));
      }
      columns.add(
          old == null ? column : Types.NestedField.from(old).withName(column.name()).build());
    }
    if (!columns.equals(table.schema().columns())) {
      TableOperations staged = ((HasTableOperations) table).operations();
      staged.commit(
          staged.current(),
          staged.current().updateSchema(new Schema(columns, table.schema().identifierFieldIds())));
    }
  }
}
