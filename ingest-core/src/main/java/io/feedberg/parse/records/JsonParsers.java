package io.feedberg.parse.records;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.feedberg.config.FeedException;
import io.feedberg.config.Limits;

/** How JSON records are tokenized, and how a failure is worded. */
final class JsonParsers {
  static final String CUT_OFF = "the JSON is cut off";

  private static final String ADVICE =
      " \\((for|JSON) .*|: enable .*| \\(consider .*| \\(code [^)]*\\)";

  /** Also takes what editors and Python leave in JSON, where its meaning is plain. */
  static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(
              JsonReadFeature.ALLOW_TRAILING_COMMA,
              JsonReadFeature.ALLOW_JAVA_COMMENTS,
              JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
              JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Limits.NESTING)
                  .maxStringLength(Limits.ENTRY_CHARS)
                  .build())
          .build();

  private JsonParsers() {}

  static FeedException failure(JsonProcessingException e) {
    JsonLocation at = e.getLocation();
    String place =
        at == null ? "" : "line " + at.getLineNr() + ", column " + at.getColumnNr() + ": ";
    return new FeedException(place + problem(e), e);
  }

  /** Jackson's message, less its advice to programmers. */
  static String problem(JsonProcessingException e) {
    String message = e.getOriginalMessage().lines().findFirst().orElse("");
    if (message.contains("end-of-input")) {
      return CUT_OFF;
    }
    return e instanceof StreamConstraintsException
        ? "the JSON is past a limit: " + message.replaceAll(", from `.*`", "")
        : "not valid JSON: " + message.replaceAll(ADVICE, "");
  }
}
