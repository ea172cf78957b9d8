package io.feedberg.conform;

import io.feedberg.config.Contract;
import io.feedberg.config.Feed;
import io.feedberg.parse.Document;
import io.feedberg.parse.Entry;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** What a feed's contract asks of the table, known before any document is read. */
public final class ContractFields {
  private ContractFields() {}

  /** The fields that a document with exactly the contract's columns would have. */
  public static List<Field> of(Feed feed) {
    Contract contract = feed.contract();
    if (contract == null) {
      return List.of();
    }
    Header header = new Header(contract.fields().stream().map(Contract.Term::name).toList());
    return new FieldResolver(header, feed)
        .sources().stream().map(source -> source.mapping().field).filter(Objects::nonNull).toList();
  }

  private record Header(List<String> header) implements Document.Records {

    @Override
    public void scan(Predicate<Entry> visitor) {}
  }
}
