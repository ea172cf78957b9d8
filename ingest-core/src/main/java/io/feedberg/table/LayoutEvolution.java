package io.feedberg.table;

import io.feedberg.config.TableSettings;
import io.feedberg.config.TableSettings.Term;
import io.feedberg.storage.StrictTransaction;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.ReplaceSortOrder;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundTerm;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Gives a table the partition spec and the sort order that its feeds ask for. */
public final class LayoutEvolution {
  private final Table table;

  private LayoutEvolution(Table table) {
    this.table = table;
  }

  /**
   * Changes only what differs. Files that are already written stay as they are.
   *
   * @return why the layout does not fit the table's columns, if so; nothing is changed then
   */
  public static Optional<String> apply(StrictTransaction transaction, TableSettings wanted) {
    LayoutEvolution evolution = new LayoutEvolution(transaction.table());
    Optional<String> fault =
        evolution
            .fault("partition_by", wanted.partitionBy())
            .or(() -> evolution.fault("sort_by", wanted.sortBy()));
    if (fault.isEmpty()) {
      Optional.ofNullable(wanted.partitionBy())
          .map(evolution::resolved)
          .ifPresent(evolution::partition);
      Optional.ofNullable(wanted.sortBy()).map(evolution::resolved).ifPresent(evolution::sort);
    }
    return fault;
  }

  private Optional<String> fault(String setting, @Nullable List<Term> terms) {
    Set<String> timeColumns = new HashSet<>();
    for (Term term : terms == null ? List.<Term>of() : resolved(terms)) {
      Types.NestedField column = table.schema().asStruct().field(term.column());
      if (column == null) {
        return Optional.of(
            "`%s` names %s, but the table has no such column".formatted(setting, term.column()));
      } else if (!column.type().isPrimitiveType() || !transform(term).canTransform(column.type())) {
        return Optional.of(
            "`%s` has %s, but that column is a %s; give it another type in a contract, or with `feedberg schema retype`"
                .formatted(setting, term, column.type()));
      } else if (!timeColumns.add(transform(term).dedupName() + column.name())) {
        return Optional.of("`%s` has %s twice in the same way".formatted(setting, term.column()));
      }
    }
    return Optional.empty();
  }

  /** A column may be named as it was before a rename. */
  private List<Term> resolved(List<Term> terms) {
    Columns columns = new Columns(table);
    Map<String, String> names = new HashMap<>();
    for (int position = 0; position < table.schema().columns().size(); position++) {
      names.putIfAbsent(columns.originalName(position), columns.at(position).name());
      names.put(columns.at(position).name(), columns.at(position).name());
    }
    return terms.stream()
        .map(
            term ->
                new Term(
                    term.transform(),
                    names.getOrDefault(term.column(), term.column()),
                    term.descending()))
        .toList();
  }

  private void partition(List<Term> wanted) {
    Map<Term, String> present = new LinkedHashMap<>();
    table.spec().fields().stream()
        .filter(field -> !field.transform().isVoid())
        .forEach(
            field ->
                present.put(
                    term(field.transform(), field.sourceId(), SortDirection.ASC), field.name()));
    if (!present.keySet().equals(Set.copyOf(wanted))) {
      UpdatePartitionSpec update = table.updateSpec();
      present.forEach(
          (term, name) -> {
            if (!wanted.contains(term)) {
              update.removeField(name);
            }
          });
      wanted.stream()
          .filter(term -> !present.containsKey(term))
          .forEach(term -> update.addField(expression(term)));
      update.commit();
    }
  }

  private void sort(List<Term> wanted) {
    if (table.sortOrder().fields().stream()
        .map(field -> term(field.transform(), field.sourceId(), field.direction()))
        .toList()
        .equals(wanted)) {
      return;
    }
    ReplaceSortOrder order = table.replaceSortOrder();
    UpdateProperties metrics = table.updateProperties();
    for (Term term : wanted) {
      if (term.descending()) {
        order.desc(expression(term));
      } else {
        order.asc(expression(term));
      }
      // Without bounds, a sorted column would prune nothing.
      metrics.set(TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + term.column(), "truncate(64)");
    }
    order.commit();
    metrics.commit();
  }

  private Term term(Transform<?, ?> transform, int columnId, SortDirection direction) {
    return new Term(
        transform.toString(),
        table.schema().findColumnName(columnId),
        direction == SortDirection.DESC);
  }

  private static Transform<?, ?> transform(Term term) {
    return Transforms.fromString(term.transform());
  }

  private static UnboundTerm<?> expression(Term term) {
    return transform(term).isIdentity()
        ? Expressions.ref(term.column())
        : Expressions.transform(term.column(), transform(term));
  }
}
