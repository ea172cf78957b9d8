package io.feedberg.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.feedberg.config.Contract.BadEntries;
import io.feedberg.config.Contract.NewFields;
import io.feedberg.config.Contract.Term;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ContractFileTest {
  @TempDir Path folder;

  private Contract read(String yaml) throws IOException {
    return ContractFile.read(Files.writeString(folder.resolve("c.yaml"), yaml));
  }

  @Test
  void whatIsLeftOutHasADefault() throws IOException {
    List<Term> terms =
        List.of(
            new Term("a", FieldType.of(Types.StringType.get()), false, 0, List.of(), null),
            new Term("b", FieldType.of(Types.LongType.get()), false, 0, List.of(), null),
            new Term("c", FieldType.of(Types.StringType.get()), true, 0.5, List.of("d"), null));
    assertThat(read("fields:\n a:\n b: BIGINT\n c: {required: true, populated: 50%, aliases: d}"))
        .isEqualTo(new Contract(1, NewFields.EVOLVE, BadEntries.FAIL, 0, terms, Map.of()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "null", "007", "a: b # c", "*é\"'", "<<", "${X}", "a\nb"})
  void renderedContractReadsBackEqual(String name) throws IOException {
    List<Term> terms =
        List.of(
            new Term(
                name,
                FieldType.of(Types.DecimalType.of(12, 2)),
                true,
                0.0001,
                List.of("x, y"),
                "amount"),
            new Term(
                "at", FieldType.of(Types.TimestampType.withZone()), false, 1, List.of(), null));
    Contract contract =
        new Contract(3, NewFields.EXTRA, BadEntries.REJECT, 5, terms, Map.of(2, name, 3, "true"));
    assertThat(read(ContractFile.render(contract))).isEqualTo(contract);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          fields: {a: {type: money}}              | 'money' is not one of string
          fields: {a: {type: decimal(12,2)}}      | with the quotes
          fields: {a: "decimal(40,2)"}            | 1 to 38 digits
          fields: {a: {populated: 99}}            | from 0 to 1
          fields: {a: {requird: true}}            | did you mean 'required'?
          fields: {Post Code: int, post_code: int} | both go by the name post_code
          fields: {a: {aliases: [b]}, b: int}     | both go by the name b
          fields: {a: {column: b}, b: int}        | both fill the column b
          fields: {a: {column: _hash}}            | feedberg's own
          fields: {a: {column: My Column}}        | as my_column
          fields: {id: long}                      | another `column`
          new_fields: drop                        | one of evolve, extra, fail
          min_entries: -1                         | not a whole number
          changelog: {first: x}                   | not a version
          """)
  void mistakeIsNamedWithItsLine(String line, String message) {
    assertThatThrownBy(() -> read("version: 1\n" + line))
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll("c.yaml, line 2: ", message);
  }
}
