package io.feedberg.conform;

import io.feedberg.config.Contract;
import io.feedberg.config.Names;
import io.feedberg.parse.CellBlock;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Holds one document to what its contract says of the presence of fields and entries. */
final class ContractCheck {
  private final Contract contract;
  private final FieldResolver resolver;
  private final List<Promise> promises = new ArrayList<>();
  private int checkedSources;
  private long entries;

  /** A field that must have values. */
  private static final class Promise {
    final String name;
    final Contract.Term term;
    long filled;
    @Nullable String firstEmpty;
    @Nullable String advice;

    Promise(Contract.Term term) {
      this.name = Names.of(term.name());
      this.term = term;
    }
  }

  ContractCheck(Contract contract, FieldResolver resolver) {
    this.contract = contract;
    this.resolver = resolver;
    for (Contract.Term term : contract.fields()) {
      if (term.required() || term.populated() > 0) {
        promises.add(new Promise(term));
      }
    }
  }

  /** A header can break the contract before any row is read. */
  void checkHeader() {
    for (Promise promise : promises) {
      if (resolver.named(promise.name) == null) {
        throw new ContractException(
            "the header has no %s, but the contract expects %s%s"
                .formatted(promise.name, expectation(promise.term), advice(promise)));
      }
    }
    checkNewFields("the header");
  }

  void checkEntry(String position, Predicate<FieldMapping> hasValue) throws BadEntry {
    checkNewFields(position);
    entries++;
    Promise broken = null;
    for (Promise promise : promises) {
      FieldMapping mapping = resolver.named(promise.name);
      if (mapping != null && hasValue.test(mapping)) {
        promise.filled++;
        continue;
      }
      if (promise.firstEmpty == null) {
        promise.firstEmpty = position;
      }
      if (broken == null && promise.term.required()) {
        broken = promise;
      }
    }
    if (broken != null) {
      throw new BadEntry(
          broken.name + " has no value, but the contract requires one" + advice(broken));
    }
  }

  /** Counts rows of a block that have every required value. */
  void count(CellBlock cells, int from, int to, ToIntFunction<@Nullable FieldMapping> columns) {
    entries += to - from;
    for (Promise promise : promises) {
      int column = columns.applyAsInt(resolver.named(promise.name));
      int filled = cells.filled(column, from, to);
      promise.filled += filled;
      for (int row = from; filled < to - from && promise.firstEmpty == null; row++) {
        promise.firstEmpty =
            cells.isEmpty(row, column) ? CellBlock.position(cells.number(row)) : null;
      }
    }
  }

  void checkTotals(long goodEntries) {
    for (Promise promise : promises) {
      if (entries > 0 && (double) promise.filled / entries < promise.term.populated()) {
        promise.advice = null;
        throw new ContractException(
            "%s has a value in %s of %s entries (%s; first empty at %s), but the contract expects %s%s"
                .formatted(
                    promise.name,
                    promise.filled,
                    entries,
                    percent((double) promise.filled / entries),
                    promise.firstEmpty,
                    "at least " + percent(promise.term.populated()),
                    advice(promise)));
      }
    }
    if (goodEntries < contract.minEntries()) {
      throw new ContractException(
          "it has %s good %s, but the contract's min_entries is %s"
              .formatted(
                  goodEntries, goodEntries == 1 ? "entry" : "entries", contract.minEntries()));
    }
  }

  private void checkNewFields(String position) {
    if (contract.newFields() != Contract.NewFields.FAIL
        || checkedSources == resolver.sources().size()) {
      return;
    }
    checkedSources = resolver.sources().size();
    List<String> unforeseen = unforeseen();
    if (!unforeseen.isEmpty()) {
      String name = unforeseen.get(0);
      List<String> absent =
          contract.fields().stream()
              .map(term -> Names.of(term.name()))
              .filter(term -> resolver.named(term) == null)
              .toList();
      throw new ContractException(
          "%s has the field %s, which the contract does not name, and new_fields is fail%s"
              .formatted(
                  position, name, likeliest(name, absent).map(old -> alias(old, name)).orElse("")));
    }
  }

  private String advice(Promise promise) {
    if (resolver.named(promise.name) != null) {
      return "";
    }
    if (promise.advice == null) {
      promise.advice =
          likeliest(promise.name, unforeseen()).map(name -> alias(promise.name, name)).orElse("");
    }
    return promise.advice;
  }

  private List<String> unforeseen() {
    return resolver.sources().stream()
        .filter(source -> resolver.isUnforeseen(source.mapping()))
        .map(FieldResolver.Source::name)
        .toList();
  }

  private static Optional<String> likeliest(String name, List<String> candidates) {
    return candidates.size() == 1
        ? Optional.of(candidates.get(0))
        : Resemblance.closest(name, candidates);
  }

  private static String alias(String old, String now) {
    return "; if %s is now called %s, give it aliases: [%s]".formatted(old, now, now);
  }

  private static String expectation(Contract.Term term) {
    return term.required()
        ? "it in every entry"
        : "it in at least " + percent(term.populated()) + " of entries";
  }

  /** Rounded down, so that a share that falls short never reads as enough. */
  private static String percent(double share) {
    BigDecimal percent = BigDecimal.valueOf(share).movePointRight(2).setScale(2, RoundingMode.DOWN);
    return percent.stripTrailingZeros().toPlainString() + "%";
  }
}
