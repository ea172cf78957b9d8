package io.feedberg.admin.init;

import io.feedberg.config.Feed;
import io.feedberg.parse.Document;
import io.feedberg.parse.Envelope;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Proposes how an API is paged, from its address and its first answer. */
record PagingProposal(Map<String, Object> settings, String finding) {
  private static final Pattern NUMBERED =
      Pattern.compile("(?i)[?&](?:(page(?:_?num(?:ber)?)?)|(offset|skip))=\\d");

  /** Empty where no setting is needed. */
  static Optional<PagingProposal> of(SourceSample sample, Feed feed) {
    if (sample.first().address() == null
        || sample.first().nextLink() != null
        || feed.next() != null
        || feed.api().paginate() != null) {
      return Optional.empty();
    }
    AtomicLong records = new AtomicLong();
    Envelope envelope = envelope(sample, feed, records);
    String pointer = envelope.pointer();
    Matcher numbered = NUMBERED.matcher(feed.source());
    if (pointer != null) {
      String next = envelope(sample, feed.toBuilder().next(pointer).build(), records).next();
      return Optional.of(
          String.valueOf(next).matches("(https?://|[/?]).*")
              ? new PagingProposal(
                  Map.of("next", pointer), "The next page's address is at " + pointer + ".")
              : guess(
                  new TreeMap<>(Map.of("cursor", pointer, "param", parameterOf(pointer))),
                  parameterOf(pointer)));
    } else if (numbered.find()) {
      Map<String, String> paginate =
          numbered.group(1) != null
              ? Map.of("page", numbered.group(1))
              : Map.of("offset", numbered.group(2));
      return Optional.of(
          new PagingProposal(Map.of("paginate", paginate), "Its address numbers the pages."));
    }
    boolean hasMore =
        envelope.saysMore() || envelope.pages() > 1 || envelope.records() > records.get();
    return hasMore ? Optional.of(guess(Map.of("page", "page"), "page")) : Optional.empty();
  }

  private static PagingProposal guess(Map<String, String> paginate, String parameter) {
    return new PagingProposal(
        Map.of("paginate", paginate),
        "It has more pages. That `"
            + parameter
            + "` asks for them is a guess: check the API's manual.");
  }

  /** {@code next_page_token} is mostly sent back as {@code page_token}. */
  private static String parameterOf(String pointer) {
    String name = pointer.substring(pointer.lastIndexOf('/') + 1).replaceFirst("^(next|end)_?", "");
    return name.isEmpty() ? "cursor" : Character.toLowerCase(name.charAt(0)) + name.substring(1);
  }

  private static Envelope envelope(SourceSample sample, Feed feed, AtomicLong records) {
    Document.Records page = (Document.Records) sample.open(sample.first(), feed);
    page.scan(entry -> records.incrementAndGet() > 0);
    return page.envelope();
  }
}
