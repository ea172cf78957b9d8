/** The judgement of each feed's health, and the HTML report. */
package io.feedberg.cli.report;
