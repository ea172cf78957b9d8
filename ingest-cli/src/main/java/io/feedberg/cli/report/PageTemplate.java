package io.feedberg.cli.report;

import com.samskivert.mustache.Mustache;
import io.feedberg.cli.output.Text;
import io.feedberg.cli.output.Words;
import io.feedberg.config.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Fills the page's template. Every text is masked, cut and escaped here, whatever its origin. */
record PageTemplate(Instant now, Secrets secrets) {
  private static final int LONGEST_TEXT = 400;

  String fill(Map<String, Object> values) {
    Mustache.Lambda ago = (fragment, out) -> out.write(ago(Instant.parse(fragment.execute())));
    Mustache.Lambda utc =
        (fragment, out) -> out.write(Words.value(Instant.parse(fragment.execute())) + " UTC");
    Map<String, Object> context = new HashMap<>(values);
    context.putAll(Map.of("now", now, "ago", ago, "utc", utc));
    return Mustache.compiler()
        .nullValue("")
        .emptyStringIsFalse(true)
        .zeroIsFalse(true)
        .withFormatter(this::format)
        .withLoader(name -> new StringReader(resource(name)))
        .compile(resource("report.html").replaceAll("\n\\s*", "\n"))
        .execute(context);
  }

  private String ago(Instant time) {
    return Words.ago(Duration.between(time, now));
  }

  private CharSequence format(Object value) {
    if (value instanceof String text) {
      return Text.cut(Text.printable(secrets.redact(text)), LONGEST_TEXT);
    } else if (value instanceof Long count) {
      return Words.number(count);
    }
    return value instanceof Enum<?> ? Words.value(value) : value.toString();
  }

  private static String resource(String name) {
    try (InputStream in = Objects.requireNonNull(PageTemplate.class.getResourceAsStream(name))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
