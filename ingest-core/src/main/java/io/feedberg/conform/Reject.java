package io.feedberg.conform;

import java.io.Serializable;

/** An entry that was set aside, with its fields as JSON text. */
public record Reject(String position, String raw, String reason) implements Serializable {}
