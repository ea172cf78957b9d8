package io.feedberg.conform;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The words that dates are written with, in lower case. */
final class DateWords {
  private static final List<String> MONTHS =
      List.of(
          "january",
          "february",
          "march",
          "april",
          "may",
          "june",
          "july",
          "august",
          "september",
          "october",
          "november",
          "december");

  /** Weekdays, which publishers get wrong too often to check, ordinals' endings and joiners. */
  private static final Set<String> FILLERS =
      Set.of(
          ("mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday thursday friday"
                  + " saturday sunday mo di mi do fr sa so montag dienstag mittwoch donnerstag"
                  + " freitag samstag sonntag lundi mardi mercredi jeudi vendredi samedi dimanche"
                  + " t st nd rd th er º at of the on de del a à às las alle ore le um uhr den om"
                  + " uur kl klo h г года в r")
              .split(" ", -1));

  private DateWords() {}

  static boolean isFiller(String word) {
    return FILLERS.contains(word);
  }

  /** Returns 0 for the morning, 1 for the afternoon, and -1 for any other word. */
  static int halfDay(String word) {
    return switch (word) {
      case "am", "上午", "午前", "오전" -> 0;
      case "pm", "下午", "午後", "오후" -> 1;
      default -> -1;
    };
  }

  /** Returns 1 to 12 for a month's name or its start, or else 0. */
  static int month(String word) {
    if (word.length() < 3 || word.equals("gmt") || word.equals("utc")) {
      return 0;
    }
    for (int i = 0; i < MONTHS.size(); i++) {
      if (MONTHS.get(i).startsWith(word)) {
        return i + 1;
      }
    }
    return Foreign.MONTH_BY_START.getOrDefault(withoutAccents(word), 0);
  }

  private static String withoutAccents(String word) {
    StringBuilder plain = new StringBuilder();
    Normalizer.normalize(word, Normalizer.Form.NFD)
        .chars()
        .filter(Character::isLetter)
        .forEach(plain::appendCodePoint);
    return plain.toString();
  }

  /** Apart, so that it is built only for a feed that needs it. */
  private static final class Foreign {
    /**
     * A line for each month: German, French, Spanish, Italian, Portuguese, Dutch, the Scandinavian
     * languages, Finnish, Polish, Turkish and Russian.
     */
    private static final String NAMES =
        """
        januar janner janvier enero gennaio janeiro januari tammikuuta stycznia ocak января январь
        februar fevrier febrero febbraio fevereiro februari helmikuuta lutego subat февраля февраль
        marz maerz mrz mars marzo marco maart mrt marts maaliskuuta marca mart марта
        avril abril aprile huhtikuuta kwietnia nisan апреля апрель
        mai mayo maggio maio mei maj toukokuuta maja mayıs мая маи
        juni juin junio giugno junho kesakuuta czerwca haziran июня июнь
        juli juillet julio luglio julho heinakuuta lipca temmuz июля июль
        aout agosto augustus augusti elokuuta sierpnia agustos августа
        septembre septiembre settembre setembro syyskuuta wrzesnia eylul сентября сентябрь
        oktober octobre octubre ottobre outubro lokakuuta pazdziernika ekim октября октябрь
        novembre noviembre novembro marraskuuta listopada kasım ноября ноябрь
        dezember decembre diciembre dicembre dezembro desember joulukuuta grudnia aralık декабря декабрь
        """;

    static final Map<String, Integer> MONTH_BY_START = index();

    private static Map<String, Integer> index() {
      Map<String, Integer> months = new HashMap<>();
      List<String> lines = NAMES.lines().toList();
      for (int month = 1; month <= lines.size(); month++) {
        for (String name : lines.get(month - 1).split(" ", -1)) {
          for (int end = 3; end <= name.length(); end++) {
            // A start that two months share, such as "jui", names neither.
            months.merge(name.substring(0, end), month, (a, b) -> a.equals(b) ? a : 0);
          }
        }
      }
      return months;
    }
  }
}
